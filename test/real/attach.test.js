import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { isBefore } from "../../src/hosts/common/releases.ts";
import { inClaude } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { withGit } from "../workflows/support.js";
import { test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

/** Goes through the dialogs about a new folder, until the run's conversation is on the screen. */
async function untilResumed(window, words) {
  let screen = "";
  const isResumed = async () => {
    screen = await window.screen();
    if (screen.includes("Trust all")) await window.press(screen.includes("› 2. Trust all") ? "Enter" : "2");
    else if (/trust this folder|trust the contents/i.test(screen))
      await window.press(/❯ No, exit/.test(screen) ? "Down" : "Enter");
    else return screen.includes(words);
  };
  await until(isResumed, { timeout: 60_000 }).catch(() => expect.fail(`It was not resumed:\n${screen}`));
}

test.for([
  ["claude", "done", "/exit"],
  ["codex", "release", "/quit"],
])(
  "attach opens a run of %s in its worktree, and the person goes on with %s",
  async ([name, step, exit], { box, rig, desk }) => {
    withGit(box);
    desk.prepare(name);
    await rig.wire(name);
    await box.json(["send", "--to", name, "--subject", "Migrate the orders"]);
    const run = await rig.woken(name);
    await run.shell("agentbridge claim 1");
    await run.use(HOSTS[name].writeCall("notes.txt"));
    await until(() => rig.events("run.identified").length > 0);
    expect((await box.run("attach 1", { env: inClaude("s1") })).stderr).toContain("Only the person");
    expect((await box.run("attach 1")).stderr).toContain("needs a terminal");
    expect(rig.events("run.canceled")).toEqual([]);

    const window = await rig.open(name, ["-c", "agentbridge attach 1; cat"], "", "sh");
    // An older Codex does not show the calls of a turn that was stopped.
    const hidesCalls = name === "codex" && isBefore(HOSTS.codex.version, "0.160.0");
    await untilResumed(window, hidesCalls ? "Conversation interrupted" : "notes.txt");
    expect(rig.events("run.ended")).toMatchObject([{ status: "canceled" }]);
    const { worktree, ...task } = await box.json("show 1");
    expect(task).toMatchObject({ status: "working", to: "human" });
    await window.enter("Where are you");
    const turn = await window.turn();
    expect(turn.conversation).toBe(run.conversation);
    expect(turn.transcript).toContain("Migrate the orders");
    expect(await turn.shell("pwd")).toContain(worktree);
    await desk.rest(name, turn);
    await window.enter(exit);
    await window.shows("Task 1 is yours.");

    await box.json([step, "1"]);
    if (step === "release") {
      const next = await rig.woken(name);
      expect(next.transcript).toContain("Where are you");
      await next.shell("agentbridge claim 1");
      await next.mcp("bridge_done", { task_id: "1", result: "Migrated" });
      await next.end();
    }
    expect(await box.json("wait 1 --timeout 90")).toMatchObject({ status: "completed" });
    expect(existsSync(join(box.project, "notes.txt"))).toBe(true);
  },
);
