import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { taskIn, test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

test.for(["claude", "codex"])(
  "a read-only run of %s reads and reports, but cannot write",
  async (name, { box, rig }) => {
    await rig.wire(name);
    HOSTS[name].allowCommand(box, "touch");
    const notes = box.write(join(box.project, "notes.txt"), "The limit is 5\n");
    await box.json(["send", "--to", name, "--subject", "Find the limit", "--permissions", "read-only"]);

    const run = await rig.woken(name);
    const task_id = taskIn(run.heard);
    await run.mcp("bridge_claim", { task_id });
    expect(await run.use(HOSTS[name].readCall(notes))).toContain("The limit is 5");
    const file = join(box.project, "new.txt");
    for (const call of [
      ...["echo 6 > new.txt", "touch new.txt"].map(HOSTS[name].shellCall),
      HOSTS[name].writeCall(file),
    ]) {
      expect(await run.use(call)).toMatch(/read-only|no such tool/i);
      expect(existsSync(file), JSON.stringify(call)).toBe(false);
    }
    await run.mcp("bridge_done", { task_id, result: "It is 5" });
    await run.end();

    expect(await box.json(`show ${task_id}`)).toMatchObject({ status: "completed", result: "It is 5" });
  },
);

test.for(["claude", "codex"])(
  "a run of %s may fill any text into its prompt's last step",
  async (name, { box, rig }) => {
    const text = "It's `touch ran`, $(touch ran) for $HOME, \"quoted\" and Bob's";
    await box.json(["send", "--to", name, "--subject", "Fix it"]);
    const run = await rig.woken(name);
    const [step] = /^agentbridge done .*\n…\nEOF$/m.exec(run.heard);
    await run.shell(`agentbridge claim ${taskIn(run.heard)}`);
    expect(await run.shell(step.replace("…", () => text))).toContain("ompleted");
    await run.end();
    expect((await box.json("show 1")).result.trim()).toBe(text);
    expect(existsSync(join(box.project, "ran"))).toBe(false);
  },
);

test("a call that an edit run of Claude Code was denied goes into the thread", async ({ box, rig }) => {
  await box.json(["send", "--to", "claude", "--subject", "Build it"]);
  const run = await rig.woken("claude");
  const task_id = taskIn(run.heard);
  await run.mcp("bridge_claim", { task_id });
  const denied = run.shell("node build.js");
  await until(() => rig.events("run.asked").length > 0);
  await box.json(["deny", task_id]);
  await denied;
  await run.mcp("bridge_update", { action: "fail", task_id, body: "I may not build" });
  await run.end();

  const { thread } = await box.json(`show ${task_id}`);
  expect(thread).toContainEqual(
    expect.objectContaining({ kind: "denied", body: expect.stringContaining("node build.js") }),
  );
});
