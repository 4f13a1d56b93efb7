import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ago, HOUR, inCodex } from "../support/fixtures.js";
import { attemptsOf, FINISH, test } from "../support/team.js";

const why = (box, options) => box.json("why 1", options);

test("why names the command that moves a task sent with --no-wake, and that command does", async ({ box, team }) => {
  team.agent("worker", [FINISH]);
  await team.send("worker", ["--no-wake"]);
  expect((await box.run("why 1")).stdout).toMatch(
    /^Task 1 is pending, for worker\. human sent it \d+s ago: "Fix the cart"\nNothing has been tried\.\nNobody is woken\..*\nNext: agentbridge wake worker\n$/,
  );
  expect(await box.json("wake worker")).toMatchObject({ agent: "worker", tasks: [{ id: "1" }], total: 1 });
  await team.settled();
  expect(await why(box)).toMatchObject({
    status: "completed",
    waitingFor: null,
    reason: "human has not been told yet.",
  });
});

test("why acknowledges nothing, even for the recipient", async ({ box, team }) => {
  await team.send("pi", ["--no-wake"]);
  expect((await box.json("why 1 --as pi")).next).toBe("agentbridge claim 1");
  expect((await team.task()).delivery).toMatchObject({ status: "queued", attempts: [] });
});

test("after a delivery has failed, why shows the tries and wake starts over", async ({ box, team }) => {
  team.configure({ wake: { launchesPerItem: 1 } });
  team.agent("worker", [[{ say: "Not logged in" }], FINISH]);
  await team.send("worker");
  await team.settled();
  const { stdout } = await box.run("why 1");
  expect(stdout).toMatch(/a launch for worker started.*\n.*a launch for worker failed.*Not logged in/);
  expect(stdout).toContain("Next: agentbridge wake worker");
  await box.json("wake worker");
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});

test("an agent with no channel: wake fails, and why suggests another assignee", async ({ box, team }) => {
  await box.json("agents add loner");
  await team.send("loner");
  await team.settled();
  expect(await box.run("wake loner")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("loner cannot be woken"),
  });
  await team.settled();
  expect(await why(box)).toMatchObject({
    delivery: { status: "unavailable" },
    next: "agentbridge reassign 1 --to NAME",
  });
});

test("send and why say what an open Codex needs, until its hooks have run", async ({ box }) => {
  const caveat = "hooks are trusted (/hooks) and it has had one prompt";
  expect((await box.run("send --to codex --subject Cart --no-wake")).stdout).toContain(caveat);
  expect((await why(box)).reason).toContain(caveat);
  await box.hook("codex", "UserPromptSubmit", "c1");
  expect((await why(box)).reason).not.toContain(caveat);
});

test("wake with nothing waiting starts nothing", async ({ box, team }) => {
  team.agent("worker", [FINISH]);
  expect(await box.run("wake worker")).toMatchObject({ code: 0, stdout: expect.stringContaining("Nothing waits") });
  expect(await box.run("wake wroker")).toMatchObject({ stderr: expect.stringContaining("Did you mean worker?") });
  await team.settled();
  expect(team.launches).toEqual([]);
});

test("a task that was seen and left, or whose holder has gone, can be woken again", async ({ box, team }) => {
  team.host("codex", [["claim 1", "done 1", "claim 2", "done 2"]]);
  const env = { ...inCodex("c1"), ...ago(HOUR) };
  for (let task = 0; task < 2; task++) await team.send("codex", ["--no-wake"], { env: ago(HOUR) });
  await box.json("claim 2", { env });
  await box.json("inbox", { env });
  expect(await why(box)).toMatchObject({
    reason: "codex has seen it, but has not acted on it.",
    next: "agentbridge wake codex",
  });
  expect(await box.json("why 2")).toMatchObject({
    reason: expect.stringContaining("has gone"),
    next: "agentbridge wake codex",
  });
  await box.json("wake codex");
  await team.settled();
  expect([(await team.task("1")).status, (await team.task("2")).status]).toEqual(["completed", "completed"]);
});

test("a woken agent cannot lengthen its chain with wake", async ({ team }) => {
  team.configure({ wake: { launchesPerChain: 3, maxDepth: 99 } });
  team.agent("ping", [["claim", "send --to pong --subject Again --no-wake", "wake pong", "done"]]);
  team.agent("pong", [["claim", "send --to ping --subject Again --no-wake", "wake ping", "done"]]);
  await team.send("ping");
  await team.settled();
  expect(team.launches).toHaveLength(3);
});

test("wake does not get past the hourly cap, or past wake.enabled", async ({ box, team }) => {
  team.configure({ wake: { launchesPerHour: 1 } });
  team.agent("worker", [FINISH]);
  for (let task = 0; task < 2; task++) {
    await team.send("worker");
    await team.settled();
  }
  rmSync(join(box.data, "sessions"), { recursive: true });
  expect((await box.run("wake worker")).stdout).toContain("wake.launchesPerHour");
  await team.settled();
  expect(attemptsOf(await team.task("2"))).not.toContain("launch dispatching");
  team.configure({ wake: { enabled: false } });
  expect((await box.run("wake worker")).code).toBe(5);
});

test("send does not promise that an open Reasonix will hear", async ({ box }) => {
  await box.run("hook reasonix prompt", { input: JSON.stringify({ sessionId: "r1", cwd: box.project }) });
  expect((await box.run("send --to reasonix --subject Cart --no-wake")).stdout).toContain(
    "hears only as a session starts",
  );
});
