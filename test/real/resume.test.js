import { expect } from "vitest";
import { taskIn, test } from "./fixtures.js";

test.for(["claude", "codex"])("an answer resumes the conversation in which %s asked", async (name, { box, rig }) => {
  await rig.wire(name);
  await box.json(["send", "--to", name, "--subject", "Migrate the orders"]);

  const first = await rig.woken(name);
  const asked = taskIn(first.heard);
  await first.shell(`agentbridge claim ${asked}`);
  // The board never sees this, so only the host's own history can bring it back.
  await first.shell("echo the orders table has 7 columns");
  await first.shell(`agentbridge question ${asked} --body "Which database?"`);
  await first.end();
  expect(await box.json(`show ${asked}`)).toMatchObject({ status: "input_required" });

  await box.json(["answer", asked, "--body", "Use staging"]);
  const second = await rig.woken(name);
  expect(second.conversation).toBe(first.conversation);
  expect(second.transcript).toContain("the orders table has 7 columns");
  expect(second.heard).toContain("Use staging");
  const id = taskIn(second.heard);
  await second.shell(`agentbridge claim ${id}`);
  await second.mcp("bridge_done", { task_id: id, result: "Migrated on staging" });
  await second.end();

  expect(await box.json(`show ${id}`)).toMatchObject({ status: "completed", result: "Migrated on staging" });
  expect(rig.events("task.changed").at(-1).actor).toEqual({ name, session: second.run });
  expect(rig.events("run.identified").map(({ conversation }) => conversation)).toEqual([
    first.conversation,
    first.conversation,
  ]);
});
