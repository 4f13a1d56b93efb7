import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { doctor, finding } from "../doctor/findings.js";
import { until } from "../support/scratch.js";
import { withGit } from "../workflows/support.js";
import { taskIn, test } from "./fixtures.js";
import { copilot } from "./hosts/copilot.js";
import { HOSTS } from "./hosts/pinned.js";

const send = (box, to, subject, ...more) => box.json(["send", "--to", to, "--subject", subject, ...more]);

test("a woken Copilot CLI finishes a task from Claude Code, and hands one back", async ({ box, rig }) => {
  await rig.wire("claude");
  await rig.wire("copilot");
  const claude = await rig.start("claude", "Have the limit written down.");
  const first = taskIn(await claude.shell('agentbridge send --to copilot --subject "Write the limit" --in-place'));

  const run = await rig.woken("copilot");
  expect(taskIn(run.heard)).toBe(first);
  expect(await run.shell(`agentbridge claim ${first}`)).toContain(`Claimed task ${first}`);
  await run.use(copilot.writeCall(join(box.project, "limit.txt")));
  const second = taskIn(await run.mcp("bridge_send", { to: "claude", subject: "Name the limit" }));

  await claude.shell("true");
  expect(claude.transcript).toContain("Name the limit");
  await claude.shell(`agentbridge claim ${second}`);
  await claude.shell(`agentbridge done ${second} --result "It is the ceiling"`);
  expect(await run.mcp("bridge_show", { task_id: second })).toContain("It is the ceiling");
  await run.mcp("bridge_done", { task_id: first, result: "It is 6" });
  await run.end();

  expect(await claude.shell(`agentbridge wait ${first} --timeout 60`)).toContain("It is 6");
  expect(readFileSync(join(box.project, "limit.txt"), "utf8")).toBe("6");
  const names = rig.events("task.changed").map(({ actor }) => actor.name);
  expect(names).toEqual(["copilot", "claude", "claude", "copilot"]);
  expect(rig.events("run.started")).toHaveLength(1);
});

test.for(["shell", "MCP server"])(
  "copilot's %s starts a run with the key of the profile",
  async (way, { box, rig }) => {
    await rig.wire("claude");
    await rig.wire("copilot");
    box.env.SHELL = box.write(
      "login-shell",
      `#!/bin/sh\nexport ANTHROPIC_API_KEY=dummy ANTHROPIC_BASE_URL=${box.env.ANTHROPIC_BASE_URL}\nshift 2\nexec /bin/sh "$@"\n`,
      0o755,
    );
    const turn = await rig.start("copilot", "Have the limit named.");
    if (way === "shell") await turn.shell('agentbridge send --to claude --subject "Name the limit" --in-place');
    else await turn.mcp("bridge_send", { to: "claude", subject: "Name the limit" });
    expect((await rig.woken("claude")).request.headers["x-api-key"]).toBe("dummy");
  },
);

test("copilot is woken before its first prompt and after an interrupt, and its subagent hears nothing", async ({
  box,
  rig,
  desk,
}) => {
  copilot.trust(box);
  await rig.wire("copilot");
  const window = await rig.open("copilot");
  await desk.idle("copilot");
  await send(box, "copilot", "Count the docs");
  const turn = await window.turn();
  expect(turn.heard).toContain("Count the docs");
  expect(turn.transcript).toContain("You share a task board");
  await turn.shell("agentbridge claim 1");

  await turn.delegate("Help");
  await send(box, "copilot", "Count the tests");
  await turn.use({ name: "glob", input: { pattern: "*" } });
  expect(turn.transcript).not.toContain("Count the tests");
  await turn.handBack();
  expect(turn.transcript).toContain("Count the tests");
  await turn.shell("agentbridge claim 2");

  // What the board does not cover is put to the person, who is then needed.
  turn.request.answer({ call: copilot.shellCall("agentbridge inbox > inbox.txt") });
  await until(() => rig.events("session.prompted").length > 0, { timeout: 60_000 });
  await window.shows("Do you want");
  await window.press("Escape");
  await desk.idle("copilot");
  await send(box, "copilot", "Count the bugs");
  expect((await window.turn()).heard).toContain("Count the bugs");
  expect(rig.events("run.started")).toEqual([]);
});

test("in a project that is set up for two hosts, copilot runs both sets of hooks and hears only its own news, once", async ({
  box,
  rig,
}) => {
  copilot.trust(box);
  await box.json("setup --scope project --agent claude copilot");
  await send(box, "claude", "For the other", "--no-wake");
  await send(box, "copilot", "Count the docs", "--no-wake");
  const window = await rig.open("copilot");
  await window.enter("Good morning");
  const turn = await window.turn();
  await send(box, "copilot", "Count the tests", "--no-wake");
  await turn.use({ name: "glob", input: { pattern: "*" } });
  expect(turn.transcript.match(/Count the \w+|For the other/g)).toEqual(["Count the docs", "Count the tests"]);
  expect(turn.transcript).toContain("agentbridge.instructions.md");
  expect(await turn.mcp("bridge_claim", { task_id: "2" })).toContain("Claimed task 2");
  expect(new Set(rig.events("session.seen").map(({ actor }) => actor.name))).toEqual(new Set(["copilot"]));

  rig.model("copilot").dismiss();
  await window.shows("Goodbye");
  await window.enter("/compact");
  await until(() => rig.events("session.cleared").length > 0, { timeout: 60_000 });

  // What setup has written needs no approval.
  expect((await box.run("trust")).stdout).not.toContain(".github");
});

test("copilot's patches are checked too", async ({ box, rig }) => {
  box.env.COPILOT_MODEL = "gpt-5.4";
  await rig.wire("copilot");
  box.configure({ reservations: { onOverlap: "refuse" } });
  await box.json(["reserve", "*.ts", "--as", "devin"]);
  const turn = await rig.ask("copilot", ["copilot", "Patch it", "--permissions", "edit"]);
  const files = ["free.md", "taken.ts", "../home/outside.md"].map((name) => join(box.project, name));
  for (const file of files)
    await turn.use({
      name: "apply_patch",
      input: { input: `*** Begin Patch\n*** Add File: ${file}\n+6\n*** End Patch\n` },
    });
  expect(turn.transcript).toContain("reserved by devin");
  expect(files.map(existsSync)).toEqual([true, false, false]);
});

test("attach opens a run of copilot in its worktree", async ({ box, rig }) => {
  withGit(box);
  await rig.wire("copilot");
  await send(box, "copilot", "Migrate the orders");
  const run = await rig.woken("copilot");
  await run.shell("agentbridge claim 1");
  const { worktree } = await box.json("show 1");
  await run.use(copilot.writeCall(join(worktree, "notes.txt")));
  await until(() => rig.events("run.identified").length > 0);

  copilot.trust(box, worktree);
  const window = await rig.open("copilot", ["-c", "agentbridge attach 1; cat"], "notes.txt", "sh");
  await window.shows(copilot.readyText);
  await window.enter("Where are you");
  const turn = await window.turn();
  expect(turn.transcript).toContain("Migrate the orders");
  expect(await turn.shell("pwd")).toContain(worktree);
  await turn.end();
  await window.enter("/exit");
  await window.shows("Task 1 is yours.");
  await box.json("done 1");
  expect(await box.json("wait 1 --timeout 90")).toMatchObject({ status: "completed" });
  expect(existsSync(join(box.project, "notes.txt"))).toBe(true);
});

test("doctor reaches copilot's model, and misses only the extension of a window", async ({ box, rig }) => {
  await rig.wire("copilot");
  const script = await rig.start("copilot", "Hello");
  await script.mcp("bridge_agents");
  await script.end();
  for (const name of Object.keys(HOSTS)) if (name !== "copilot") rmSync(join(box.bin, name));
  const report = doctor(box, ["--live"]);
  const probe = await until(() => rig.model("copilot").waiting.shift(), { timeout: 60_000 });
  probe.answer({ text: `pong${/the number (\d+)/.exec(probe.messages.at(-1).text)[1]}` });
  const { problems, of } = await report;
  expect(problems.filter((problem) => problem.includes("copilot"))).toEqual(["warning copilot fired"]);
  expect(of("copilot fired")).toEqual([finding("warning", "hooks: start.", /^Open a window/)]);
  expect(of("copilot live")).toEqual([finding("ok", "it ran our hooks")]);
});

test("copilot summarises at context.compactPercent, within a turn", async ({ box, rig }) => {
  box.configure({ ceiling: "full", context: { compactPercent: 10 } });
  const turn = await rig.ask("copilot", ["copilot", "Look around", "--permissions", "full"]);
  const model = rig.model("copilot");
  const isSummarising = () => model.log.some((line) => /summar/i.test(line));
  await turn.shell("echo 1");
  expect(isSummarising()).toBe(false);
  // This fills less than a quarter of the window.
  turn.request.answer({ call: copilot.shellCall('for n in {1..1500}; do echo "Fact $n"; done'), tokens: 25_000 });
  await until(isSummarising, { timeout: 60_000, what: "a request for a summary" });
  model.dismiss();
  expect(await turn.result()).toMatchObject({ ok: true });
});
