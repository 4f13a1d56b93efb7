import { expect } from "vitest";
import { readProc } from "../support/processes.js";
import { until } from "../support/scratch.js";
import { test } from "../support/team.js";

/** Starts a process that leaves the group, holds no pipe and does not heed SIGTERM, and ends at once. */
const BREAK_AWAY = `require("node:child_process").spawnSync("/bin/sh", ["-c", 'trap "" TERM; /usr/bin/setsid /bin/sleep 600 &'], { stdio: "ignore" });`;
const FINISH = 'for (const verb of ["claim", "done"]) require("node:child_process").spawnSync("agentbridge", [verb]);';
const linux = test.runIf(process.platform === "linux");

linux.for([
  ["answers", 'console.log("Yes")', 0],
  ["crashes", "process.exit(3)", 1],
])("when an asked agent %s, what it has started with setsid has ended too", async ([, ending, exitCode], { team }) => {
  team.program("worker", BREAK_AWAY + ending);
  expect(await team.ask(["worker", "Go"])).toMatchObject({ exitCode });
  expect(team.processes.filter(isSleeper)).toEqual([]);
  await team.settled();
});

linux("what a woken agent has started with setsid ends with its run", async ({ box, team }) => {
  team.program("worker", BREAK_AWAY + FINISH);
  await team.send("worker");
  await box.json("wait 1");
  await until(() => team.events.some(({ type }) => type === "run.ended"));
  expect(team.processes.filter(isSleeper)).toEqual([]);
});

linux("what a workflow's command has started with setsid ends with its step", async ({ box, team }) => {
  const steps = [{ id: "serve", run: ["node", box.write("serve.cjs", BREAK_AWAY)] }];
  const { code } = await box.run([
    "workflow",
    "run",
    box.write("serve.json", JSON.stringify({ name: "serve", steps })),
  ]);
  expect([code, team.processes.filter(isSleeper)]).toEqual([0, []]);
});

linux(
  "the end of a run spares the person's processes, other runs and a courier that it has started",
  async ({ box, team }) => {
    team.agent("other", [["claim", { gate: "go" }, "done"]]);
    // Without its session, a command of the run starts a courier of its own.
    const send = `require("node:child_process").spawnSync("agentbridge", ["send", "--to", "other", "--subject", "More"], { env: { ...process.env, AGENTBRIDGE_SESSION: "" } });`;
    team.program("worker", `${BREAK_AWAY}${send}console.log("Yes")`);
    const persons = box.spawn("/bin/sleep", ["600"]);
    await team.ask(["worker", "Go", "--permissions", "edit"]);
    await team.reached("go");
    expect(team.processes.filter(isSleeper)).toEqual([persons.pid]);
    team.open("go");
    expect(await box.json("wait 2")).toMatchObject({ status: "completed" });
    expect(team.launches).toHaveLength(1);
  },
);

function isSleeper(pid) {
  return readProc(pid, "cmdline").includes("/bin/sleep");
}
