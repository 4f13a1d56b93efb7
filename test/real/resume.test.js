import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { withGit } from "../workflows/support.js";
import { taskIn, test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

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

test.for(["claude", "codex"])(
  "%s goes on in a sent task's worktree, with its model, after an answer",
  async (name, { box, rig }) => {
    withGit(box);
    await rig.wire(name);
    const model = { claude: "claude-haiku-4-5", codex: "gpt-6-luna" }[name];
    await box.json(["send", "--to", name, "--subject", "Migrate the orders", "--worktree", "--model", model]);

    const first = await rig.woken(name);
    const id = taskIn(first.heard);
    await first.shell(`agentbridge claim ${id}`);
    await first.use(HOSTS[name].writeCall("notes.txt"));
    await first.shell(`agentbridge question ${id} --body "Which database?"`);
    await first.end();

    await box.json(["answer", id, "--body", "Use staging"]);
    const second = await rig.woken(name);
    expect([second.conversation, second.request.body.model]).toEqual([first.conversation, model]);
    await second.shell(`agentbridge claim ${id}`);
    const { worktree } = await box.json(`show ${id}`);
    expect([worktree, box.project].map((folder) => existsSync(join(folder, "notes.txt")))).toEqual([true, false]);
    await second.mcp("bridge_done", { task_id: id, result: "Migrated on staging" });
    await second.end();

    const { status, changedFiles } = await box.json(`wait ${id}`);
    expect([status, changedFiles]).toEqual(["completed", ["notes.txt"]]);
    expect(existsSync(join(box.project, "notes.txt"))).toBe(true);
  },
);
