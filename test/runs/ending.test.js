import { existsSync, readdirSync, renameSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ago } from "../support/fixtures.js";
import { attemptsOf, FINISH, test } from "../support/team.js";

const givenBack = (task) => task.thread.filter(({ kind }) => kind === "abandon").map(({ body }) => body);

test("a run that ends with its task in hand gives it back, with its last output", async ({ box, team }) => {
  team.agent("worker", [["claim", { say: "\u001b[31mHalf way\u001b[0m" }], FINISH]);
  await team.send("worker");
  await team.settled();
  const task = await team.task();
  expect(task.status).toBe("completed");
  expect(givenBack(task)).toEqual([expect.stringMatching(/exited with code 0 .*Its last output:\nHalf way$/s)]);
  expect(box.read(`runs/${team.launches[0].run}/output.log`)).toContain("Half way");
});

test("the second crash fails the task with the log's tail, and the sender hears of it", async ({ box, team }) => {
  team.agent("worker", [["claim", { complain: `${"noise\n".repeat(5000)}Segmentation fault` }, { exit: 3 }]]);
  await team.send("worker", ["--as", "gemini"]);
  await team.settled();
  const task = await team.task();
  expect(task.status).toBe("failed");
  expect(givenBack(task)).toEqual(Array(2).fill(expect.stringMatching(/exited with code 3.*Segmentation fault$/s)));
  expect(givenBack(task)[0].length).toBeLessThan(3000);
  expect(team.launches).toHaveLength(2);
  expect((await box.run("inbox --as gemini")).stdout).toContain("failed");
});

test("a host that crashes leaves both its last words and its error output", async ({ team }) => {
  team.configure({ agents: { codex: { protocol: "exec" } } });
  team.host("codex", [["claim", { replay: "codex-success" }, { complain: "panicked" }, { exit: 101 }], FINISH]);
  await team.send("codex");
  await team.settled();
  expect(givenBack(await team.task())).toEqual([expect.stringMatching(/Its last output:\nDone\.\npanicked$/)]);
});

test("a host that is not logged in says so in the failed delivery", async ({ team }) => {
  team.configure({ wake: { launchesPerItem: 1 } });
  team.host("claude", [[{ replay: "claude-not-logged-in" }, { exit: 1 }]]);
  await team.send("claude");
  await team.settled();
  const { delivery } = await team.task();
  expect(delivery).toMatchObject({
    status: "failed",
    waiting: [{ reason: expect.stringContaining("Not logged in") }, { kind: "undelivered", to: "human" }],
  });
});

test("denied calls go into the thread", async ({ team }) => {
  const result = { type: "result", permission_denials: [{ tool_name: "Bash", tool_input: { command: "npm test" } }] };
  team.host("claude", [[...FINISH, { say: "not JSON" }, { say: "null" }, { say: JSON.stringify(result) }]]);
  await team.send("claude");
  await team.settled();
  const denied = { kind: "denied", body: expect.stringContaining('Bash {"command":"npm test"}') };
  expect((await team.task()).thread.at(-1)).toMatchObject(denied);
});

test("a run that asked a question keeps its task parked", async ({ team }) => {
  team.agent("worker", [["claim", "question --body Which?"]]);
  await team.send("worker");
  await team.settled();
  expect(await team.task()).toMatchObject({ status: "input_required", thread: [{ kind: "question" }] });
});

test("an agent that hangs with a grandchild, both deaf to SIGTERM, is ended at the deadline", async ({ team }) => {
  team.configure({ wake: { launchesPerItem: 1 } });
  team.agent("worker", [[{ ignore: "SIGTERM" }, { grandchild: true }, { gate: "never" }]], { timeoutSeconds: 2 });
  await team.send("worker");
  await team.settled();
  expect((await team.task()).delivery.waiting[0].reason).toContain("was stopped at its time limit of 2 s");
});

test("a grandchild does not outlive a run that ends by itself", async ({ team }) => {
  team.agent("worker", [[{ grandchild: true }, ...FINISH]]);
  await team.send("worker");
  await team.settled();
  expect(team.events.at(-1)).toMatchObject({ type: "run.ended", summary: "exited with code 0" });
});

test("an agent need not read its prompt", async ({ team }) => {
  team.agent("worker", [FINISH], { ignoresStdin: true });
  await team.send("worker", ["--body", "漢".repeat(30_000)]);
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});

test("a program that cannot start is never recorded as started", async ({ box, team }) => {
  const command = box.write("broken", "#!/no/such/interpreter\n", 0o755);
  team.configure({ wake: { launchesPerItem: 1 }, agents: { worker: { command } } });
  await team.send("worker");
  await team.settled();
  const task = await team.task();
  expect(attemptsOf(task)).toEqual(["launch dispatching", "launch failed"]);
  expect(task.delivery.waiting[0].reason).toContain("could not start");
});

test("a courier that is told to stop ends its run and gives the task back", async ({ team }) => {
  team.agent("worker", [["claim", { gate: "never" }]]);
  await team.send("worker");
  await team.reached("never");
  process.kill(team.launches[0].courier, "SIGTERM");
  await team.settled();
  const task = await team.task();
  expect(task.status).toBe("pending");
  expect(givenBack(task)).toEqual([expect.stringContaining("was canceled (its courier was stopped)")]);
});

test("a courier that is killed takes its run with it, and a wait in progress gets the task relaunched", async ({
  box,
  team,
}) => {
  team.agent("worker", [["claim", { grandchild: true }, { say: "Half way" }, { gate: "never" }], FINISH]);
  await team.send("worker");
  await team.reached("never");
  const [{ courier, run }] = team.launches;
  process.kill(courier, "SIGKILL");
  await team.settled();

  // The run's last heartbeat is not yet overdue when this wait starts.
  const beatAt = statSync(join(box.data, "sessions", `${run}.session`)).mtimeMs;
  const task = await box.json("wait 1 --timeout 60", { env: ago(Date.now() - beatAt - 18_000) });
  expect(task.status).toBe("completed");
  expect(givenBack(task)).toEqual([expect.stringMatching(new RegExp(`was lost.*${run}.output\\.log`, "s"))]);
  await team.settled();
  expect(readdirSync(join(box.data, "sessions"))).not.toContain(`${run}.session`);
});

test("a run ends when its board is deleted, and the board stays deleted", async ({ box, team }) => {
  team.agent("worker", [[{ gate: "never" }]]);
  await team.send("worker");
  await team.reached("never");
  renameSync(box.data, join(box.root, "old-board"));
  await team.settled();
  expect(existsSync(box.data)).toBe(false);
});

test("a run's log is never written through a symlink", async ({ box, team }) => {
  team.configure({ wake: { launchesPerItem: 1 } });
  team.agent("worker", [FINISH]);
  await team.send("worker", ["--no-wake"]);
  symlinkSync(box.folder("outside"), join(box.data, "runs"));
  await team.send("worker");
  await team.settled();
  expect(readdirSync(join(box.root, "outside"))).toEqual([]);
  expect((await team.task("2")).delivery.waiting[0].reason).toContain("is not a plain folder");
});

test("canceling a task ends the run that was woken for it, before that has claimed it", async ({ box, team }) => {
  team.agent("worker", [[{ gate: "thinking" }]]);
  const { id } = await team.send("worker");
  await team.reached("thinking");
  await box.json(["cancel", id]);
  await team.settled();
  expect((await box.json("runs list")).runs).toMatchObject([{ status: "canceled" }]);
});
