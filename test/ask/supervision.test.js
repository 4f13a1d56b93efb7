import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { ago, inClaude } from "../support/fixtures.js";
import { readProc } from "../support/processes.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";
import { answers, init, never, READER } from "./steps.js";

const STUBBORN = [{ ignore: "SIGTERM" }, { grandchild: true }, { daemon: true }, { say: "Half way" }, never];
const states = async (box) => (await box.json("ps")).runs.map(({ agent, status }) => `${agent} ${status}`);
/** Not the command that asked, nor its watcher: they end a moment after the run has. */
const agentsLeft = (team) => team.processes.filter((pid) => readProc(pid, "environ").includes("AGENTBRIDGE_TREE="));

test("when a cancel returns, no process of the run is left, not even one that broke away", async ({ box, team }) => {
  team.skip(process.platform !== "linux", "only Linux shows which run a process without a parent came from");
  team.agent("worker", [STUBBORN], READER);
  const asked = team.ask(["worker", "Go"]);
  await team.reached("never");
  expect(agentsLeft(team).length).toBeGreaterThanOrEqual(3);
  expect((await box.run("runs cancel run-1 --as gemini")).code).toBe(5);
  expect(await box.json("runs cancel run-1")).toMatchObject({ status: "canceled" });
  expect(agentsLeft(team)).toEqual([]);
  expect(await asked).toMatchObject({ exitCode: 1, error: { code: "ABORTED", tail: "Half way" } });
  expect((await team.task()).status).toBe("canceled");
});

test.for(["--timeout", "--max-time"])("%s ends a run that hangs", async (flag, { team }) => {
  team.agent("worker", [[{ grandchild: true }, never]], READER);
  expect(await team.ask(["worker", "Go", flag, "2"])).toMatchObject({ exitCode: 124, error: { code: "TIMEOUT" } });
  await team.settled();
});

test.for([
  ["cancel 1", "canceled"],
  ["reassign 1 --to gemini --no-wake", "pending"],
])("%s stops the run, and leaves the task %s", async ([act, status], { box, team }) => {
  team.agent("worker", [[never]], READER);
  const child = box.start("ask worker Go --json");
  await team.reached("never");
  await box.json(act);
  expect(JSON.parse((await child.ended).stdout)).toMatchObject({ status: "canceled", error: { code: "ABORTED" } });
  await team.settled();
  expect((await team.task()).status).toBe(status);
  expect((await box.json("inbox --as worker")).total).toBe(0);
});

test.for(["SIGINT", "SIGHUP"])(
  "%s, even twice, cancels the run, and then ends the command",
  async (name, { box, team }) => {
    team.agent("worker", [[{ ignore: "SIGTERM" }, { grandchild: true }, never]], READER);
    const child = box.start("ask worker Go --json");
    await team.reached("never");
    const again = setInterval(() => child.kill(name), 20);
    const { stdout, signal } = await child.ended.finally(() => clearInterval(again));
    expect([signal, JSON.parse(stdout).status, (await team.task()).status]).toEqual([name, "canceled", "canceled"]);
    await team.settled();
  },
);

test("a cancel reaches a command that has been suspended", async ({ box, team }) => {
  team.agent("worker", [[never]], READER);
  const child = box.start("ask worker Go");
  await team.reached("never");
  child.kill("SIGSTOP");
  expect(await box.json("runs cancel run-1")).toMatchObject({ status: "canceled" });
  await team.settled();
});

test("a cancel also reaches a command that is suspended while it ends its run", async ({ box, team }) => {
  team.agent("worker", [[{ ignore: "SIGTERM" }, never]], READER);
  const child = box.start("ask worker Go");
  await team.reached("never");
  const cancel = box.json("runs cancel run-1");
  await until(() => box.read("activity.jsonl").includes('"run.canceled"'));
  await box.json("status");
  child.kill("SIGSTOP");
  expect(await cancel).toMatchObject({ status: "canceled" });
  await team.settled();
});

test("a run whose output nobody reads any more is canceled", async ({ box, team }) => {
  team.agent("worker", [[{ gate: "go" }, { say: "More" }, never]], READER);
  const child = box.start("run worker Go");
  await team.reached("go");
  child.stdout.destroy();
  team.open("go");
  expect((await child.ended).stderr).toContain("nobody reads its output");
  await team.settled();
});

test("a woken run can be canceled too, and is not launched again", async ({ box, team }) => {
  team.agent("worker", [["claim", never]]);
  await team.send("worker");
  await team.reached("never");
  expect(await box.json(["runs", "cancel", team.launches[0].run])).toMatchObject({ status: "canceled" });
  await team.settled();
  expect([team.launches.length, (await team.task()).status]).toEqual([1, "pending"]);
  expect((await box.json("runs")).runs).toMatchObject([{ kind: "woken", taskIds: ["1"] }]);
});

test("a run whose supervisor is killed goes with it, and the next command marks it lost", async ({ box, team }) => {
  team.agent("worker", [process.platform === "linux" ? STUBBORN : [{ grandchild: true }, never]], READER);
  const child = box.start("ask worker Go --as gemini");
  await team.reached("never");
  child.kill("SIGKILL");
  await team.settled();
  expect((await box.json("runs")).runs).toMatchObject([{ status: "lost", error: { code: "AGENT_FAILED" } }]);
  expect((await box.run("inbox --as gemini")).stdout).toContain("lost when its supervisor died");
});

test("a supervisor that falls silent out of sight is given up on, and its late answer is kept", async ({
  box,
  team,
}) => {
  team.agent("worker", [[{ gate: "go" }, { say: "Late" }]], READER);
  const child = box.start("ask worker Go --json");
  await team.reached("go");
  child.kill("SIGSTOP");
  team.open("go");
  team.writeByHand([{ type: "run.adopted", run: "run-1", supervisor: { pid: 1, pidSpace: "a container" } }]);
  const { stdout } = await box.run("runs wait run-1 --json", { env: ago(-30_000) });
  expect(JSON.parse(stdout).status).toBe("lost");
  child.kill("SIGCONT");
  await child.ended;
  expect((await team.task()).thread.at(-1)).toMatchObject({ kind: "late_result", body: "Late" });
});

test("runs wait for their turn in order, within the agent's limit and the global one", async ({ box, team }) => {
  team.agent(
    "one",
    ["a", "b"].map((gate) => [{ gate }, { say: gate }]),
    { ...READER, maxConcurrency: 1 },
  );
  team.agent("two", [[{ gate: "c" }, { say: "c" }]], READER);
  team.agent("woken", [FINISH]);
  team.configure({ runs: { maxConcurrency: 2 } });
  const ids = [];
  for (const agent of ["one", "one", "two", "two"]) ids.push((await box.json(["dispatch", agent, "Go"])).runId);
  await Promise.all([team.reached("a"), team.reached("c")]);
  await team.send("woken");
  expect(await states(box)).toEqual(["one running", "one queued", "two running", "two queued"]);
  expect((await team.task("2")).status).toBe("pending");
  expect(await box.json(["runs", "cancel", ids[3]])).toMatchObject({ status: "canceled", attempts: 0 });
  team.open("c");
  await box.json("wait 5");
  for (const gate of ["a", "b"]) team.open(gate);
  await team.settled();
  expect(team.launches.map(({ name }) => name).slice(2)).toEqual(["woken", "one"]);
  expect((await box.json("stats")).total).toMatchObject({ runs: 5, canceled: 1, completed: 4 });
});

test("fanout gives every answer in order, and fails if one does", async ({ box, team }) => {
  team.agent("left", [[{ gate: "both" }, { say: "L" }]], READER);
  team.agent("right", [[{ gate: "both" }, { exit: 1 }]], READER);
  const { ended } = box.start("fanout left,right Go --json");
  await team.reached("both", 2);
  team.open("both");
  const { code, stdout } = await ended;
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { ok: false, results: [{ text: "L" }, { agent: "right", ok: false }] },
  ]);
});

test("a race is won by the first answer, not the first failure, and cancels the rest", async ({ box, team }) => {
  team.agent("slow", [[never]], READER);
  team.program("broken", "process.exit(1)");
  team.agent("quick", [[{ gate: "go" }, { say: "First" }]], READER);
  const { ended } = box.start("race slow,broken,quick Go --json");
  await team.reached("never");
  await until(() => team.events.some(({ type }) => type === "run.ended"));
  team.open("go");
  const { results, ...winner } = JSON.parse((await ended).stdout);
  expect(winner).toMatchObject({ ok: true, agent: "quick", text: "First" });
  expect(results.map(({ status }) => status)).toEqual(["canceled", "failed", "completed"]);
  await team.settled();
});

test("with --worktree each agent edits a checkout of its own, and leaves a patch", async ({ box, team }) => {
  symlinkSync(which.sync("git"), join(box.bin, "git"));
  const cwd = box.folder("real");
  const git = (...args) => execFileSync("git", args, { cwd, env: box.env, encoding: "utf8" });
  git("init", "--quiet");
  box.write("real/notes.txt", "mine\n");
  team.agent("writer", [[{ write: "notes.txt" }, { say: "Wrote" }]], READER);
  team.agent("reader", [[{ say: "Read" }]], READER);
  box.write("real/.gitignore", "*.out\n");
  team.agent("builder", [[{ write: "report.out" }, { say: "Built" }]], READER);
  const { results } = await box.json("fanout writer,reader,builder Go --permissions edit --worktree", { cwd });
  expect(results.map(({ worktree }) => worktree?.files)).toEqual([["notes.txt"], undefined, []]);
  expect(team.launches.map(({ cwd }) => existsSync(cwd)).sort()).toEqual([false, true, true]);
  expect(readFileSync(join(cwd, "notes.txt"), "utf8")).toBe("mine\n");
  git("apply", results[0].worktree.patch);
  expect(readFileSync(join(cwd, "notes.txt"), "utf8")).toBe("mine\nwriter\n");

  // A patch is exact, or is not saved.
  const env = { DB_PASSWORD: "postgres", MY_KEY: "k3y-that-is-long" };
  team.program("copier", 'require("node:fs").writeFileSync("new.txt", prompt); console.log(prompt)', { env });
  const copy = (text) => team.ask(["copier", text, "--worktree", "--permissions", "edit"], { cwd });
  const harmless = await copy(env.DB_PASSWORD);
  expect([harmless.text, readFileSync(harmless.worktree.patch, "utf8")]).toEqual([
    "postgres",
    expect.stringContaining("+postgres"),
  ]);
  expect((await copy(env.MY_KEY)).worktree).toMatchObject({ files: ["new.txt"], patch: null });

  team.host("claude", [[init(), answers("Nothing to change")]]);
  const { runId } = await team.ask(["claude", "Look", "--worktree"], { cwd });
  await box.json(["runs", "continue", runId, "Again"], { cwd });
  expect(team.launches.at(-1).cwd).toContain("worktrees");
});

test("a purge deletes old files, but no kept run's, no live run's, and no answer", async ({ box, team }) => {
  team.program("echo", 'console.log("Yes")');
  team.agent("worker", [[never]], READER);
  const attach = ["--attach", box.write("note.txt", "Note")];
  const old = { env: ago(3 * 86_400_000) };
  const [gone, kept] = [await team.ask(["echo", "1", ...attach], old), await team.ask(["echo", "2"], old)];
  const recent = await team.ask(["echo", "3"]);
  await box.json(["runs", "keep", kept.runId]);
  const live = await box.json("dispatch worker Go", { env: inClaude("s1") });
  await team.reached("never");
  expect((await box.run("runs purge")).code).toBe(2);
  const planned = await box.json("runs purge --days 2 --dry-run");
  expect(await box.json("runs purge --days 2")).toEqual({
    ...planned,
    runs: [gone.runId],
    kept: [kept.runId],
    dryRun: false,
  });
  const folders = () => readdirSync(join(box.data, "runs")).sort();
  expect(folders()).toEqual([kept, recent, live].map(({ runId }) => runId).sort());
  await box.json("runs purge --days 0");
  expect(folders()).toEqual([kept, live].map(({ runId }) => runId).sort());
  expect(await box.json(["runs", "show", gone.runId])).toMatchObject({ text: "Yes", artifacts: [] });
});

test("runs are rebuilt from the journal alone", async ({ box, team }) => {
  team.program("echo", 'console.log("Yes".repeat(500))');
  const { runId } = await team.ask(["echo", "Go"]);
  await box.json(["runs", "keep", runId]);
  const before = await box.json(["runs", "show", runId]);
  for (const name of ["board.json", "archive"]) rmSync(join(box.data, name), { recursive: true });
  expect(await box.json(["runs", "show", runId])).toEqual({ ...before, kept: true });
});
