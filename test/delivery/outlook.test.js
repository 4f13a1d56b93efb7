import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { READER } from "../ask/steps.js";
import { openWindow } from "../support/claude-window.js";
import { until } from "../support/scratch.js";
import { test } from "../support/team.js";

const said = async (box, command) => (await box.run(command)).stdout;

/** Starts a woken run of `claude`, and returns the function that calls a hook from inside it. */
async function runAtWork(box, team) {
  team.host("claude", [["claim", { gate: "go" }, "done"]]);
  await team.send("claude");
  await team.reached("go");
  return (event) => box.hook("claude", event, "inner", { env: team.launches[0].env });
}

test.for([
  "guide --to claude --directive Hello",
  "message --to claude --body Hello",
  "send --to claude --subject Hello",
])(
  "`%s` says that a woken run with hooks hears after its next tool call, and it does",
  async (command, { box, team }) => {
    const hook = await runAtWork(box, team);
    await hook("SessionStart");
    expect(await said(box, command)).toMatch(/run-\d+.* after its next tool call/);
    expect((await hook("PostToolUse")).text).toContain("Hello");
  },
);

test("nothing is promised for a run that takes no message and has shown no hook", async ({ box, team }) => {
  team.configure({ agents: { codex: { protocol: "exec" } } });
  team.host("codex", [["claim", { gate: "go" }, "done"]]);
  await team.send("codex");
  await team.reached("go");
  const reply = await said(box, "guide --to codex --priority urgent --directive Stop");
  expect(reply).toMatch(/at work in run-\d+, where no hook has shown/);
});

test("nothing is promised for a window that is not woken beside a run", async ({ box, team }) => {
  await runAtWork(box, team);
  const window = await openWindow(box, "s1");
  await until(() => team.events.some(({ type }) => type === "run.listening"));
  const reply = await said(box, "guide --to claude --priority urgent --directive Stop");
  expect(reply).toMatch(/at work in run-\d+, and gets it after its next tool call/);
  expect(window.rung()).toBe("");
  expect(await said(box, "send --to claude --subject Look --permissions read-only")).toContain("at another level");
});

test("at the cap on wakes, a post does not claim to wake anybody", async ({ box, team }) => {
  team.configure({ wake: { idleWakesPerHour: 1 } });
  const window = await openWindow(box, "s1");
  await box.json("guide --to claude --priority urgent --directive First");
  await window.wakes();
  await box.hook("claude", "Stop", "s1");
  const { stdout } = await box.run("guide --to claude --priority urgent --directive Second");
  expect(stdout).toMatch(/at its next prompt.*wake\.idleWakesPerHour/);
});

test("a wait sees that an asked task was working, though it was paused all that time", async ({ box, team }) => {
  team.agent("worker", [[{ gate: "go" }, { say: "One" }], [{ say: "Two" }]], { ...READER, maxConcurrency: 1 });
  await box.json("dispatch worker First");
  await team.reached("go");
  const { runId } = await box.json("dispatch worker Second");
  const waiter = box.start("wait 2 --for working --as watcher");
  // It shows life once it has had its first look.
  await until(() => existsSync(join(box.data, "sessions", "watcher.name")));
  waiter.kill("SIGSTOP");
  team.open("go");
  await box.json(["runs", "wait", runId]);
  waiter.kill("SIGCONT");
  expect(await waiter.ended).toMatchObject({ code: 0 });
});
