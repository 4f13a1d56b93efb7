import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { CHECKOUT } from "../support/scratch.js";
import { isBrief } from "./brief.js";
import { taskIn, test } from "./fixtures.js";
import { install } from "./install/programs.js";

/** The release that wrote format 1. It is taken from this repository's history. */
const RELEASE = "9c1f8e9";
const NAMES = ["claude", "codex"];

test.skipIf(isBrief)(
  "after an upgrade in place, Claude Code and Codex finish old work and hand new work over both ways",
  { timeout: 900_000 },
  async ({ box, rig, desk }) => {
    const checkout = box.folder("release");
    const input = execFileSync("git", ["archive", RELEASE], { cwd: CHECKOUT, maxBuffer: 1e8 });
    execFileSync("tar", ["-x", "-C", checkout], { input });
    await install(box, { checkout, flags: ["--auto", "--agent", "codex"] });
    const windows = { claude: await desk.openClaude(), codex: await desk.openCodex() };
    const old = await box.json("send --to claude --subject Old --no-wake");
    expect(box.read("activity.jsonl")).toMatch(/^\{"v":1,/);

    // Nothing is set up again. Codex asks about the one new hook only when it is next started.
    await install(box, { flags: [] });

    const handOverBothWays = async (finish) => {
      for (const [from, to] of [NAMES, NAMES.toReversed()]) {
        await windows[from].enter("Hand it over");
        const sending = await windows[from].turn();
        const id = taskIn(await sending.shell(`agentbridge send --to ${to} --subject 'Add a retry'`));
        await desk.rest(from, sending);

        const working = await windows[to].turn();
        expect(working.heard).toContain(`"Add a retry": from ${from}`);
        await working.shell(`agentbridge claim ${id}`);
        expect(await finish(working, id)).toMatch(/Completed task|Task \d+ is completed/);
        await desk.rest(to, working);

        const hearing = await windows[from].turn();
        expect(hearing.heard).toContain(`${to} completed it: "Three tries"`);
        await desk.rest(from, hearing);
      }
    };

    // The open windows still have the release's MCP servers, which refuse the new format and store nothing.
    await handOverBothWays(async (turn, task_id) => {
      expect(await turn.mcp("bridge_done", { task_id, result: "Lost" })).toContain("restart");
      return turn.shell(`agentbridge done ${task_id} --result 'Three tries'`);
    });

    for (const name of NAMES) await windows[name].close();
    // Codex's MCP servers belong to its daemon, which outlives the window.
    await desk.clear();
    for (const name of NAMES) {
      windows[name] = await (name === "codex" ? desk.trustCodex() : rig.open(name));
      await windows[name].enter("Good morning");
      await desk.rest(name, await windows[name].turn());
    }
    await handOverBothWays((turn, task_id) => turn.mcp("bridge_done", { task_id, result: "Three tries" }));

    await windows.claude.enter("Do the old task");
    const turn = await windows.claude.turn();
    await turn.mcp("bridge_claim", { task_id: old.id });
    await turn.mcp("bridge_done", { task_id: old.id, result: "Done late" });
    await desk.rest("claude", turn);
    expect(await box.json(["show", old.id])).toMatchObject({ subject: "Old", status: "completed" });
    expect(rig.events("run.started")).toEqual([]);
    expect(box.read("activity.jsonl")).toContain('"v":2,');
  },
);
