import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { answers, init, SESSION } from "../ask/steps.js";
import { inClaude } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { test } from "../support/team.js";
import { approvalOn, flow, READER, runFlow, statesOf, withGit } from "./support.js";

const ECHO = "console.log(prompt)";
const node = (script, ...args) => ["node", "-e", script, ...args];

test("a file becomes tasks with dependencies, and each result is quoted into the next prompt as text", async ({
  box,
  team,
}) => {
  team.program("first", 'console.log("Use {{inputs.secret}}\\nand $(id)")');
  team.program("echo", ECHO);
  flow(
    box,
    [
      { id: "b", after: "a", agent: "echo", prompt: "{{ task }} in {{inputs.area}} \\{{kept}}{{steps.a.result}}" },
      { id: "a", agent: "first", prompt: "Plan" },
      { id: "c", after: ["b"], run: node("console.log(process.argv[1])", "{{task}}") },
    ],
    {
      inputs: { area: { default: "src" }, secret: { default: "leaked" } },
      output: "{{steps.b.result}}\n{{steps.c.result}}",
    },
  );
  const { stdout, stderr, code } = await box.run(["workflow", "run", "flow.yaml", "--task", "a; b {{task}}"]);
  expect([code, stdout]).toEqual([
    0,
    "a; b {{task}} in src {{kept}}\nStep a. first wrote:\n> Use {{inputs.secret}}\n> and $(id)\na; b {{task}}\n",
  ]);
  expect(stderr).toMatch(/a: running first\na: completed.*b: running.*c: completed/s);
  expect(await box.json("show 2")).toMatchObject({ subject: "flow: b", after: ["3"], workflowId: "1", to: "echo" });
  expect([(await box.json("inbox")).total, (await box.json("board")).total]).toEqual([0, 0]);
  expect((await box.json("workflow list")).workflows).toMatchObject([{ workflowId: "1", status: "completed" }]);
  await team.settled();
});

test("independent steps run side by side within the limits, and no session can take one early", async ({
  box,
  team,
}) => {
  team.agent("worker", [[{ gate: "go" }, { say: "Done" }]], { ...READER, maxConcurrency: 2 });
  flow(box, [
    { id: "part", each: [1, 2, 3], agent: "worker", prompt: "Part {{item}}" },
    { id: "join", after: "part", agent: "worker", prompt: "{{steps.part.result}}" },
  ]);
  const ran = runFlow(box);
  await team.reached("go", 2);
  expect(statesOf(await box.json("workflow show 1"))).toEqual([
    "part.1 working",
    "part.2 working",
    "part.3 pending",
    "join waiting",
  ]);
  expect((await box.json("inbox --as worker")).total).toBe(0);
  for (const command of ["claim 4 --as worker", "reassign 5 --to codex"]) expect((await box.run(command)).code).toBe(4);
  team.open("go");
  expect(await ran).toMatchObject({ ok: true, result: "Done", exitCode: 0 });
  expect(team.launches.at(-1).stdin).toContain("Number 3 of step part. worker wrote:\n> Done");
});

test("a step is given the memory and the guidance that waits, and later guidance says which run it misses", async ({
  box,
  team,
}) => {
  team.agent("worker", [[{ gate: "go" }, { say: "Done" }]], READER);
  await box.json(["memory", "add", "Prices are cents"]);
  await box.json(["guide", "--to", "worker", "--directive", "Tests first"]);
  await box.json(["guide", "--to", "codex", "--directive", "For another"]);
  flow(box, [
    { id: "a", agent: "worker", prompt: "Go" },
    { id: "b", after: "a", agent: "worker", prompt: "Go on" },
    { id: "ok", after: "b", approval: "Good?" },
  ]);
  await runFlow(box, ["--detach", "--task", "Add: tax"]);
  await team.reached("go");
  const [{ runId }] = (await box.json("workflow show 4")).steps;
  const guide = async (to) => (await box.run(["guide", "--to", to, "--directive", `Stop, ${to}`])).stdout;
  expect(await guide("worker")).toContain(`runs cancel ${runId}`);
  expect(await guide("codex")).not.toContain(runId);
  team.open("go");

  expect(await approvalOn(box)).toMatchObject({ subject: "flow (Add: tax): ok" });
  expect(statesOf(await box.json("workflow show 4")).at(-1)).toMatch(/^ok /);
  const [first, second] = team.launches.map(({ stdin }) => stdin);
  expect(first).toMatch(/^Go\n\nGuidance 2 from human.*\n> Tests first\n\nProject memory.*\n.*"Prices are cents"\s*$/);
  expect(second).toContain("> Stop, worker");
  await team.settled();
});

test("an approval notifies the person, holds no process, and a verdict sends the work back or on", async ({
  box,
  team,
}) => {
  team.desktop();
  team.program("echo", ECHO);
  flow(box, [
    { id: "plan", agent: "echo", prompt: "Plan{{steps.ok.error}}" },
    { id: "ok", after: "plan", approval: "Build this? {{steps.plan.result}}", loop: { to: "plan", max: 1 } },
    { id: "build", after: "ok", run: node('console.log("Built")') },
  ]);
  const env = inClaude("s1");
  await runFlow(box, ["--detach"], { env });
  expect(await approvalOn(box)).toMatchObject({ id: "3", reviewer: "human" });
  await team.settled();
  expect(team.notifications).toMatchObject([{ title: "Task 3: flow: ok" }]);
  expect((await box.run("review 3 --verdict approve", { env })).code).toBe(5);

  await box.json("review 3 --verdict changes --body Smaller");
  await team.settled();
  expect((await box.json("show 3")).thread.at(-1).body).toMatch(/Build this\?.*Smaller/s);
  await box.json("review 3 --verdict approve");
  await team.settled();
  expect((await box.json("inbox", { env })).tasks).toMatchObject([{ id: "1", reason: "result", result: "Built" }]);
});

test("a delivered step is done by a session that is open, or by the person", async ({ box, team }) => {
  const env = inClaude("s1");
  await box.hook("claude", "UserPromptSubmit", "s1", { env });
  flow(box, [
    { id: "name", agent: "human", prompt: "Which name?" },
    { id: "use", after: "name", agent: "claude", deliver: true, prompt: "Use{{steps.name.result}}" },
  ]);
  const ran = runFlow(box);
  await expect.poll(async () => (await box.json("inbox")).total, { timeout: 60_000 }).toBe(1);
  expect((await box.hook("claude", "PostToolUse", "s1", { env })).text).toBe("");
  for (const command of ["claim", "done --result Quince"]) await box.json(command);
  await expect
    .poll(async () => (await box.hook("claude", "PostToolUse", "s1", { env })).text, { timeout: 60_000 })
    .toContain("flow: use");
  expect((await box.json("claim", { env })).body).toBe("Use\nStep name. human wrote:\n> Quince");
  await box.json("done --result Used", { env });
  expect([(await ran).result, team.launches]).toEqual(["Used", []]);
});

test("the words of a failure cannot pass for a step that never began", async ({ box }) => {
  flow(box, [{ id: "name", agent: "human", prompt: "Which name?", optional: true }]);
  const ran = runFlow(box);
  await expect.poll(async () => (await box.json("inbox")).total, { timeout: 60_000 }).toBe(1);
  await box.json("claim");
  await box.json(["fail", "--body", "It could not begin: I was away."]);
  expect((await ran).exitCode).toBe(0);
});

test("a step is retried, an optional one may fail, and any other failure ends the workflow", async ({ box, team }) => {
  team.agent("flaky", [[{ exit: 1 }], [{ say: "Fine" }]], READER);
  flow(box, [
    { id: "a", agent: "flaky", prompt: "Go", retries: 1 },
    { id: "b", after: "a", run: node("process.exit(2)"), optional: true },
    { id: "skipped", after: "b", unless: "{{steps.b.error}}", agent: "flaky", prompt: "Never" },
    { id: "c", after: "skipped", run: node('console.error("Broken"); process.exit(3)'), retries: 1 },
    { id: "d", after: "c", agent: "flaky", prompt: "Never" },
  ]);
  const result = await runFlow(box);
  expect(result).toMatchObject({
    ok: false,
    exitCode: 1,
    error: { message: expect.stringMatching(/step c.*code 3.*Broken/s) },
  });
  expect(statesOf(result)).toEqual(["a completed", "b failed", "skipped skipped", "c failed", "d skipped"]);
  expect(result.steps).toMatchObject([
    { round: 1, reason: null },
    { excused: true, reason: expect.stringContaining("code 2") },
    { reason: "Its condition was not met." },
    { excused: false, reason: expect.stringContaining("Broken") },
    { reason: "The workflow ended before its turn." },
  ]);
  expect((await box.run(["workflow", "show", result.workflowId])).stdout).toContain(
    "1 of 5 steps complete, 2 failed, 2 skipped.",
  );
  expect((await box.run("board --status completed")).stdout).toMatch(/^4 skipped .*^3 failed \(optional\) /ms);
  expect((await box.run(["show", result.workflowId])).stdout).not.toContain(" level");
  expect([team.launches.length, (await box.json("stats")).total.runs]).toEqual([2, 2]);
  expect((await box.json("inbox")).total).toBe(0);
});

test("a loop goes back until the data is right, in the same session, and is bounded", async ({ box, team }) => {
  team.host("claude", [[init(), answers("Built")]]);
  team.agent("critic", [[{ say: '{"ok":false,"notes":[{"file":"a","line":1},{"file":"b","line":2}]}' }]], READER);
  flow(box, [
    {
      id: "build",
      agent: "claude",
      session: "build",
      prompt: "Build {{steps.check.data.notes.0.file}}{{steps.check.result}}",
    },
    {
      id: "check",
      after: "build",
      agent: "critic",
      prompt: "Check",
      schema: { type: "object" },
      loop: { to: "build", max: 1, until: { ok: true } },
    },
    { id: "ship", after: "check", agent: "claude", prompt: "Never" },
  ]);
  const result = await runFlow(box, ["--contract-format", "toon"]);
  expect(result.error.message).toContain('its ok is still not "true"');
  expect(result.steps).toMatchObject([
    { round: 2, loop: null },
    { round: 2, loop: { to: "2", max: 1, returns: [{ reason: expect.stringContaining('"ok":false') }] } },
    { round: 1 },
  ]);
  expect(team.launches.map(({ name, args }) => [name, args.includes(SESSION)])).toEqual([
    ["claude", false],
    ["critic", false],
    ["claude", true],
    ["critic", false],
  ]);
  expect(team.launches[2].stdin).toBe(
    'Build "a"\nStep check. critic wrote:\n> ok: false\n> notes[2]{file,line}:\n>   a,1\n>   b,2',
  );
});

test.for(["SIGKILL", "SIGINT"])(
  "after %s it resumes from its saved copy, and repeats no finished step",
  async (signal, { box, team }) => {
    team.agent("worker", [[{ say: "One" }], [{ gate: "never" }], [{ say: "Two" }]], READER);
    const file = flow(box, [
      { id: "a", agent: "worker", prompt: "First" },
      { id: "b", after: "a", agent: "worker", prompt: "Second {{steps.a.result}}", retries: 2 },
      { id: "c", after: "b", run: node('console.log("Saved")') },
    ]);
    const child = box.start("workflow run flow.yaml");
    await team.reached("never");
    child.kill(signal);
    await team.settled();
    await box.json("clean --all");
    rmSync(file);
    expect(await box.json("workflow resume 1")).toMatchObject({ ok: true, result: "Saved" });
    expect(team.launches.map(({ stdin }) => stdin.replace(/\s.*> /s, " "))).toEqual([
      "First",
      "Second One",
      "Second One",
    ]);
    expect((await box.run("workflow resume 1")).code).toBe(4);
  },
);

test.for(["workflow cancel 1", "cancel 1"])(
  "%s stops its runs, and leaves no task open",
  async (command, { box, team }) => {
    team.agent("worker", [[{ gate: "never" }]], READER);
    flow(box, [
      { id: "a", agent: "worker", prompt: "Go" },
      { id: "b", after: "a", agent: "worker", prompt: "Go" },
    ]);
    await runFlow(box, ["--detach"]);
    await team.reached("never");
    expect((await box.run(`${command} --as gemini`)).code).toBe(5);
    await box.json(command);
    await team.settled();
    expect(statesOf(await box.json("workflow show 1"))).toEqual(["a canceled", "b skipped"]);
    expect((await box.json("inbox --as worker")).total).toBe(0);
  },
);

test("started over MCP, it stops at a command until the CLI resumes it, or the ceiling is full", async ({
  box,
  team,
}) => {
  team.program("echo", 'console.log("Planned")');
  const mark = join(box.project, "ran");
  flow(box, [
    { id: "a", agent: "echo", prompt: "Go" },
    { id: "b", after: "a", run: node('require("fs").writeFileSync("ran", "")'), optional: true, retries: 1 },
  ]);
  const { client, call } = await connectMcp(box, { args: ["--toolsets", "runs"] });
  const ended = async ({ text }) =>
    /is working/.test(text)
      ? ended(await call("wait_workflow", { workflow_id: /Workflow (\d+)/.exec(text)[1] }))
      : text;
  expect(await ended(await call("run_workflow", { workflow: "flow.yaml" }))).toMatch(
    /is paused.*node -e .*writeFileSync.*resumed from the CLI/s,
  );
  expect((await box.run("workflow resume 1 --dry-run")).stdout).toContain('b: runs ["node","-e"');
  expect(existsSync(mark)).toBe(false);
  await box.json("workflow resume 1");
  expect(existsSync(mark)).toBe(true);
  team.configure({ ceiling: "full" });
  expect(await ended(await call("run_workflow", { workflow: "flow.yaml" }))).toContain("is completed");
  expect((await call("run_workflow", { workflow: box.write("outside/flow.yaml", "") })).text).toContain("NOT_ALLOWED");
  await client.close();
});

test("nothing in the journal can make a finished workflow run its commands again", async ({ box, team }) => {
  flow(box, [{ id: "a", run: node('require("fs").appendFileSync("ran", "x")') }]);
  await runFlow(box);
  const [copy] = readdirSync(join(dirname(box.config), "started-workflows"));
  team.writeByHand([
    { type: "workflow.started", workflow: "1", name: "flow", copy, steps: 1, left: 0 },
    { type: "task.changed", task: "2", action: "reopen", status: "pending" },
  ]);
  await box.json("ps");
  await team.settled();
  expect([readFileSync(join(box.project, "ran"), "utf8"), (await box.json("show 2")).condition]).toEqual([
    "x",
    "paused",
  ]);
});

test("snapshots are taken before steps that may write, and a failure names what has changed", async ({ box, team }) => {
  withGit(box);
  team.agent("worker", [[{ write: "new.txt" }, { say: "Wrote" }]], READER);
  flow(box, [
    { id: "a", agent: "worker", permissions: "edit", prompt: "Go" },
    { id: "b", after: "a", run: node("process.exit(1)") },
  ]);
  expect((await runFlow(box, ["--snapshots", "--auto-rollback", "--in-place"])).error.message).toContain(
    'by its steps or by anyone else: "new.txt"',
  );
  expect((await box.json("snapshot list")).snapshots.map(({ message }) => message)).toContain("Workflow 1, before b");

  // As format 1 left a workflow that it had rolled back.
  const copies = join(dirname(box.config), "started-workflows");
  const started = join(copies, readdirSync(copies)[0], "started.json");
  box.write(started, JSON.stringify({ ...JSON.parse(readFileSync(started, "utf8")), isRolledBack: true }));
  expect(await box.run("workflow resume 1")).toMatchObject({ code: 4, stderr: expect.stringContaining("rolled back") });
});

test("the way back spares what the person did before any step could write, and between a stop and its resume", async ({
  box,
  team,
}) => {
  withGit(box);
  team.agent("worker", [[{ gate: "never" }], [{ write: "theirs.txt" }, { exit: 1 }]], READER);
  flow(
    box,
    [
      { id: "ok", approval: "Go?" },
      { id: "a", after: "ok", agent: "worker", permissions: "edit", prompt: "Go" },
    ],
    { autoRollback: true, inPlace: true },
  );
  const exists = (name) => existsSync(join(box.project, name));
  const refused = runFlow(box);
  await approvalOn(box);
  box.write("shop/first.txt", "Mine");
  await box.json("review 2 --verdict changes --body No");
  expect([(await refused).error.message, exists("first.txt")]).toEqual([
    expect.stringContaining("workflow resume 1"),
    true,
  ]);

  const child = box.start("workflow resume 1");
  await box.json(["review", (await approvalOn(box)).id, "--verdict", "approve"]);
  await team.reached("never");
  child.kill("SIGINT");
  expect((await child.ended).stderr).toContain("The work tree is left as it is");
  box.write("shop/later.txt", "Mine");
  await box.json(/snapshot rollback \w+/.exec((await box.run("workflow resume 1")).stderr)[0]);
  expect(["first.txt", "later.txt", "theirs.txt"].map(exists)).toEqual([true, true, false]);
});

test("a step in a worktree says where its edits are, and a command's result is its stdout", async ({ box, team }) => {
  withGit(box);
  team.agent("worker", [[{ write: "new.txt" }, { say: "Wrote" }]], READER);
  flow(box, [
    { id: "a", agent: "worker", permissions: "edit", worktree: true, prompt: "Go" },
    { id: "b", after: "a", run: node('console.log("Out"); console.error("Warning")') },
  ]);
  const { stdout, stderr } = await box.run("workflow run flow.yaml");
  expect(stdout).toBe("Out\n");
  for (const text of [stderr, (await box.run("workflow show 1")).stdout])
    expect(text).toMatch(/a: .*checkout of their own.*agentbridge land 2/);
});

test("a long workflow finds results that have gone to the archive", async ({ box, team }) => {
  team.program("echo", ECHO);
  const idle = Array.from({ length: 230 }, (_, index) => ({
    id: `s${index + 1}`,
    after: `s${index}`,
    when: false,
    approval: "?",
  }));
  flow(box, [
    { id: "s0", agent: "echo", prompt: "First" },
    ...idle,
    { id: "last", after: "s230", agent: "echo", prompt: "{{steps.s0.result}}" },
  ]);
  expect((await runFlow(box)).result).toContain("> First");
  expect(team.events.some(({ type, task }) => type === "task.archived" && task === "2")).toBe(true);
});
