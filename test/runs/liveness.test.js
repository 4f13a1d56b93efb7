import { expect } from "vitest";
import { never, READER } from "../ask/steps.js";
import { ago, HOUR, inCodex, MINUTE } from "../support/fixtures.js";
import { readProc } from "../support/processes.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";
import { approvalOn, flow } from "../workflows/support.js";

const later = (ms) => ({ env: ago(-ms) });
const statuses = async (box, options) => (await box.json("runs", options)).runs.map(({ status }) => status);
const commandOf = (pid) => readProc(pid, "cmdline");
const isAlive = (pid) => commandOf(pid) !== "";
const linuxOnly = (team) => team.skip(process.platform !== "linux", "it looks at processes through /proc");

/** Kills a courier together with the shell that would end its run, as a lack of memory might. */
async function killWithLifeline(courier) {
  const children = readProc(courier, `task/${courier}/children`).split(" ").filter(Boolean);
  const lifeline = children.find((pid) => commandOf(pid).includes("agentbridge-lifeline"));
  for (const pid of [lifeline, courier]) process.kill(Number(pid), "SIGKILL");
  // On a busy machine it may still be there when the next command looks.
  await until(() => !/\) [^ZX] /.test(readProc(courier, "stat")));
}

/** Puts a run on the board that has this supervisor, and returns its id. */
async function runByHand(team, supervisor) {
  const { id: task } = await team.send("worker", ["--no-wake"]);
  const [id, cwd] = ["run-99", team.box.project];
  const job = { task, from: "human", subject: "Work", routes: [{ agent: "worker" }], fallbackOn: [], cwd, nesting: 1 };
  const place = { agent: "worker", project: "shop", workTree: cwd, permissions: "read-only" };
  team.writeByHand([
    { type: "run.started", run: { id, ...place, chain: id, depth: 1, items: [], job, supervisor } },
    { type: "run.admitted", run: id },
  ]);
  return id;
}

test("an ask that is suspended while the board changes is not lost, and gives its answer", async ({ box, team }) => {
  team.agent("worker", [[{ gate: "go" }, { say: "The answer" }]], READER);
  const child = box.start("ask worker Go --json");
  await team.reached("go");
  child.kill("SIGSTOP");
  team.open("go");
  // The courier that sees to the task also checks on the run.
  await box.json("send --to gemini --subject Other", later(MINUTE));
  await until(() => team.events.some(({ hold }) => hold?.reason === "unavailable"));
  await until(() => !team.processes.some((pid) => commandOf(pid).includes("courier")));
  const { reason } = await box.json("why 1", later(MINUTE));
  child.kill("SIGCONT");
  expect(JSON.parse((await child.ended).stdout)).toMatchObject({ status: "completed", text: "The answer" });
  expect(reason).toContain("is suspended");
});

test("a run is shown as suspended for as long as its supervisor is", async ({ box, team }) => {
  linuxOnly(team);
  team.agent("worker", [[{ gate: "go" }]], READER);
  const child = box.start("ask worker Go --json");
  await team.reached("go");
  const [{ runId }] = (await box.json("ps")).runs;
  const commands = ["ps", "runs", `runs show ${runId}`];
  for (const [signal, suspended] of [
    ["SIGSTOP", true],
    ["SIGCONT", false],
  ]) {
    child.kill(signal);
    await until(() => readProc(child.pid, "stat").includes(") T ") === suspended);
    for (const command of commands) {
      expect((await box.run(command)).stdout).toContain(`of worker is ${suspended ? "suspended" : "running"}`);
      const json = await box.json(command);
      expect(json.runs?.[0] ?? json).toMatchObject({ status: "running", suspended });
    }
  }
});

test("no second agent starts beside the run of a suspended courier, and the person hears of it", async ({
  box,
  team,
}) => {
  linuxOnly(team);
  team.agent("worker", [["claim", { gate: "go" }, "done --result first"], FINISH]);
  await team.send("worker");
  await team.reached("go");
  const [{ courier }] = team.launches;
  process.kill(courier, "SIGSTOP");
  await box.json("why 1", later(2 * HOUR));
  await until(() => !team.processes.some((pid) => pid !== courier && commandOf(pid).includes("courier")));
  expect(team.launches).toHaveLength(1);
  expect((await box.run("inbox", later(2 * HOUR))).stdout).toContain("is suspended");

  process.kill(courier, "SIGCONT");
  team.open("go");
  await team.settled();
  expect(await team.task()).toMatchObject({ status: "completed", result: "first" });
});

test("what is left of a run whose courier died is ended before the next run starts", async ({ box, team }) => {
  linuxOnly(team);
  team.agent("worker", [
    ["claim", { ignore: "SIGTERM" }, never],
    ["claim", { gate: "second" }],
  ]);
  await team.send("worker");
  await team.reached("never");
  const [first] = team.launches;
  await killWithLifeline(first.courier);
  await box.json("why 1", later(MINUTE));
  await team.reached("second");
  expect(isAlive(first.pid)).toBe(false);
});

test("a run outlives a sleep of 60 hours, asked or woken", async ({ box, team }) => {
  team.agent("asked", [[{ gate: "go" }, { say: "Awake" }]], READER);
  team.agent("woken", [["claim", { gate: "go" }, "done --result Awake"]]);
  await box.json("dispatch asked Go");
  await team.send("woken");
  await team.reached("go", 2);
  for (const hours of [60, 62]) {
    const { tasks } = await box.json("board", later(hours * HOUR));
    expect(tasks.map(({ status }) => status)).toEqual(["working", "working"]);
  }
  team.open("go");
  await team.settled();
  expect(await statuses(box)).toEqual(["completed", "completed"]);
});

test("a window keeps its claim through a sleep of 60 hours", async ({ box }) => {
  const env = inCodex("c1");
  await box.json("send --as claude --to codex --subject Work --no-wake", { env: ago(60 * HOUR) });
  await box.json("claim 1", { env: { ...env, ...ago(60 * HOUR) } });
  await box.hook("codex", "PostToolUse", "c1");
  expect(await box.json("done 1", { env })).toMatchObject({ status: "completed" });
});

test("a run whose courier died is lost at the next command, though the clock has gone back", async ({ box, team }) => {
  team.agent("worker", [["claim", never], FINISH]);
  await team.send("worker");
  await team.reached("never");
  process.kill(team.launches[0].courier, "SIGKILL");
  await team.settled();
  await box.json("runs", { env: ago(2 * HOUR) });
  await team.settled();
  expect((await statuses(box)).sort()).toEqual(["completed", "lost"]);
});

test("a process that merely has the pid of a dead supervisor does not keep its run alive", async ({ box, team }) => {
  linuxOnly(team);
  team.program("echo", 'console.log("Yes")');
  team.agent("worker", [[never]], READER);
  await box.json("ask echo Go");
  const { supervisor } = team.events.find(({ type }) => type === "run.started").run;
  const id = await runByHand(team, { ...supervisor, pid: process.pid });
  expect(await box.json(["runs", "show", id])).toMatchObject({ status: "lost" });
});

test.for([
  ["forward", -MINUTE],
  ["back", 2 * HOUR],
])(
  "a supervisor that cannot be seen is lost once its heartbeat stands still, with the clock set %s",
  async ([, shift], { box, team }) => {
    team.agent("worker", [[never]], READER);
    const id = await runByHand(team, { pid: 1, pidSpace: "a container that has gone" });
    const { stdout } = await box.run(["runs", "wait", id, "--json", "--timeout", "120"], { env: ago(shift) });
    expect(JSON.parse(stdout).status).toBe("lost");
  },
);

test("a cancel signals no process merely because the journal names it", async ({ box, team }) => {
  linuxOnly(team);
  team.program("echo", 'console.log("Yes")');
  team.agent("worker", [[never]], READER);
  await box.json("ask echo Go");
  const { pidSpace } = team.events.find(({ type }) => type === "run.started").run.supervisor;
  const persons = box.spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
  persons.kill("SIGSTOP");
  const isStopped = () => /\) T /.test(readProc(persons.pid, "stat"));
  await until(isStopped);
  const id = await runByHand(team, { pid: persons.pid, pidSpace });
  await box.run(["runs", "cancel", id], later(MINUTE));
  expect(isStopped()).toBe(true);
  expect(await box.json(["runs", "show", id])).toMatchObject({ status: "canceled" });
});

test.for(["ask", "send"])(
  "after a reassign, the run that was started by %s ends before the next agent starts",
  async (how, { box, team }) => {
    linuxOnly(team);
    team.agent("worker", [[...(how === "send" ? ["claim"] : []), { ignore: "SIGTERM" }, never]], READER);
    team.agent("heir", [[{ gate: "heir" }]], READER);
    await (how === "send" ? team.send("worker") : box.json("dispatch worker Go"));
    await team.reached("never");
    await box.json("reassign 1 --to heir");
    await team.reached("heir");
    expect(isAlive(team.launches[0].pid)).toBe(false);
  },
);

test("a workflow whose driver cannot be seen, and shows no life, is taken over", async ({ box, team }) => {
  flow(box, [{ id: "sign", approval: "Go on?" }]);
  await box.json("workflow run flow.yaml --detach");
  const { id } = await approvalOn(box);
  await team.settled();
  team.writeByHand([
    { type: "workflow.driven", workflow: "1", driver: { pid: 1, pidSpace: "a container that has gone" } },
  ]);
  await box.json(["review", id, "--verdict", "approve"]);
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});
