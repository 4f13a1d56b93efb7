import { expect } from "vitest";
import { taskIn, test } from "./fixtures.js";
import { codex } from "./hosts/codex.js";

test.for([
  ["claude", "codex"],
  ["codex", "claude"],
])("%s hands a task to a woken %s through MCP tools alone", async ([from, to], { box, rig }) => {
  // The woken host is wired too, so the server of its launch has to win over the one in its settings.
  await rig.wire(from);
  await rig.wire(to);
  codex.waitForServer(box);
  const sender = await rig.start(from, "Get the tests counted.");
  const sent = await sender.mcp("bridge_send", { to, subject: "Count the tests" });

  const worker = await rig.woken(to);
  const task_id = taskIn(worker.heard);
  expect(await worker.mcp("bridge_claim", { task_id })).toContain("Count the tests");
  await worker.mcp("bridge_done", { task_id, result: "There are 42" });
  await worker.end();

  expect(await sender.mcp("bridge_wait", { task_id: taskIn(sent) })).toContain("There are 42");
  // Its shell, its hooks and its MCP server are all one session.
  expect(await sender.shell("agentbridge whoami")).toContain(`session: ${sender.conversation}`);
  await sender.end();

  const asSender = { name: from, session: sender.conversation };
  const asWorker = { name: to, session: worker.run };
  expect(rig.events("task.sent")).toMatchObject([{ actor: asSender, project: "shop" }]);
  expect(rig.events("task.changed")).toMatchObject([
    { action: "claim", actor: asWorker },
    { action: "done", actor: asWorker },
  ]);
  expect(new Set(rig.events("session.seen").map(({ session }) => session))).toEqual(new Set([sender.conversation]));
});
