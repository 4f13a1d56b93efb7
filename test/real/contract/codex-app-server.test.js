import { expect } from "vitest";
import { taskIn, test } from "../fixtures.js";
import { codexContract, permissiveCodex } from "./codex-suite.js";

codexContract({
  ...permissiveCodex,
  agent: "served",
  launcher: "app-server",
  config: () => ({ host: "codex", protocol: "app-server" }),
});

test("a woken app-server reaches the board from its sandbox and through MCP, with no setup", async ({ box, rig }) => {
  box.configure({ agents: { codex: { protocol: "app-server" } } });
  await box.json(["send", "--to", "codex", "--subject", "Count the tests"]);
  const run = await rig.woken("codex");
  const task_id = taskIn(run.heard);
  expect(await run.shell(`agentbridge claim ${task_id}`)).toContain("Claimed task");
  await run.mcp("bridge_done", { task_id, result: "There are 7" });
  await run.end();

  expect(await box.json(`show ${task_id}`)).toMatchObject({ status: "completed", result: "There are 7" });
  expect(box.read(`runs/${run.run}/output.log`)).toContain('"method":"turn/completed"');
});
