import { expect } from "vitest";
import { ago, HOUR, MINUTE } from "../support/fixtures.js";
import { attemptsOf, FINISH, test } from "../support/team.js";

const later = (ms) => ({ env: ago(-ms) });

test.for([
  [{}, 5, "wake.maxDepth"],
  [{ maxDepth: 99 }, 10, "wake.launchesPerChain"],
])(
  "with %j, two agents that keep waking each other stop after %i launches, and the person is told once",
  async ([wake, launches, setting], { team }) => {
    team.desktop();
    team.configure({ wake });
    team.agent("ping", [["claim", "send --to pong --subject Again", "done"]]);
    team.agent("pong", [["claim", "send --to ping --subject Again", "done"]]);
    await team.send("ping", ["--as", "gemini"]);
    await team.settled();
    expect(team.launches).toHaveLength(launches);
    expect(await team.task(String(launches + 1))).toMatchObject({ status: "pending", delivery: { status: "queued" } });
    expect(team.notifications).toMatchObject([{ message: expect.stringContaining(setting) }]);
  },
);

test("questions and answers do not count as depth", async ({ team }) => {
  team.configure({ wake: { maxDepth: 1 } });
  team.agent("boss", [["answer 1 --body Yes"]], { permissions: ["read-only"] });
  team.agent("worker", [
    ["claim", "question --body Sure"],
    ["claim 1", "done"],
  ]);
  await team.send("worker", ["--as", "boss"]);
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});

test("a task from outside a spent chain still launches", async ({ team }) => {
  team.configure({ wake: { launchesPerChain: 1 } });
  team.agent("ping", [["claim", "send --to pong --subject Again", "done"]]);
  team.agent("pong", [["claim 3", "done"]]);
  await team.send("ping");
  await team.settled();
  await team.send("pong");
  await team.settled();
  expect(team.launches.map(({ name }) => name)).toEqual(["ping", "pong"]);
  expect([(await team.task("2")).status, (await team.task("3")).status]).toEqual(["pending", "completed"]);
});

test("a program that exits 0 and does nothing is launched three times, and never counts as acknowledged", async ({
  box,
  team,
}) => {
  team.desktop();
  team.agent("idler", [[{ say: "All done!" }]]);
  await team.send("idler", ["--as", "gemini"]);
  await team.settled();
  const task = await team.task();
  const launch = ["launch dispatching", "launch launch_started"];
  expect(attemptsOf(task)).toEqual([
    ...[...launch, "launch retry_wait", ...launch, "launch retry_wait", ...launch, "launch failed"],
    ...["notification dispatching", "notification os_posted"],
  ]);
  expect(task).toMatchObject({ status: "pending", delivery: { status: "failed" } });
  expect(task.delivery.waiting[0].reason).toContain('exited with code 0 without taking it: "All done!"');
  for (const command of ["why 1", "show 1", "activity", "doctor"])
    expect((await box.run(command)).stdout, command).toContain('without taking it: "All done!"');
  expect((await box.run("why 1")).stdout).not.toContain(": All done!");
  expect((await box.run("inbox --as gemini")).stdout).toContain("could not be delivered to idler");

  await box.hook("claude", "UserPromptSubmit", "s1", later(2 * HOUR));
  await team.settled();
  expect([team.launches.length, team.notifications.length]).toEqual([3, 1]);
  expect(team.launchNotifications).toEqual([
    {
      title: "Task 1: Fix the cart",
      message: expect.stringContaining("idler was started headless, at the edit level"),
    },
  ]);
});

test("a run's claim without an id takes the task that it was launched for", async ({ team }) => {
  team.agent("worker", [FINISH]);
  await team.send("worker", ["--no-wake"]);
  await team.send("worker");
  await team.settled();
  expect([(await team.task("1")).status, (await team.task("2")).status]).toEqual(["pending", "completed"]);
});

test("reassigning a task whose delivery failed tries again", async ({ box, team }) => {
  team.configure({ wake: { launchesPerItem: 1 } });
  team.agent("worker", [[], FINISH]);
  await team.send("worker");
  await team.settled();
  expect((await team.task()).delivery.status).toBe("failed");
  expect((await box.run("inbox")).stdout).toMatch(
    /not be delivered to worker\n.* dismiss .*\nNext: agentbridge show 1/,
  );
  await box.json("reassign 1 --to worker");
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});

test.for([
  ["has no command", {}, "no command for worker is set"],
  ["is not installed", { command: "no-such-program" }, "the program no-such-program was not found"],
  ["is disabled", { host: "codex", enabled: false }, "worker is disabled"],
])("an agent that %s is unavailable", async ([, worker, reason], { box, team }) => {
  team.configure({ agents: { worker } });
  expect((await box.run("send --to worker --subject Cart")).stdout).toContain(reason);
  await team.settled();
  const task = await team.task();
  expect([task.delivery.status, ...attemptsOf(task)]).toEqual(["unavailable", "launch failed"]);
});

test("at the hourly cap tasks are stored, the person is told once, and they launch an hour later", async ({
  box,
  team,
}) => {
  team.desktop();
  team.configure({ wake: { launchesPerHour: 1 } });
  team.agent("worker", [FINISH, [...FINISH, ...FINISH]]);
  for (let sends = 0; sends < 3; sends++) {
    await team.send("worker", ["--as", "gemini"]);
    await team.settled();
  }
  expect(team.launches).toHaveLength(1);
  expect((await team.task("3")).delivery.status).toBe("queued");
  expect(team.notifications).toMatchObject([{ message: expect.stringContaining("wake.launchesPerHour") }]);

  await box.hook("claude", "UserPromptSubmit", "s1", later(HOUR));
  await team.settled();
  expect(team.launches).toHaveLength(2);
  expect((await team.task("3")).status).toBe("completed");
});

test("a cap of zero launches nothing", async ({ box, team }) => {
  team.configure({ wake: { launchesPerHour: 0 } });
  team.agent("worker", [FINISH]);
  expect((await box.run("send --to worker --subject Cart")).stdout).toContain("limit of 0 launches an hour");
  await team.settled();
  expect(team.launches).toEqual([]);
});

const USAGE_LIMIT = { say: "You've hit your usage limit." };

test.for([
  ["worker", ["claim", USAGE_LIMIT]],
  ["codex", [{ replay: "codex-usage-limit" }, { exit: 1 }]],
  ["claude", [{ replay: "claude-rate-limit" }, { exit: 1 }]],
])("a usage limit that %s reports completes nothing and starts a cooldown", async ([name, script], { box, team }) => {
  team[name === "worker" ? "agent" : "host"](name, [script, FINISH]);
  await team.send(name);
  await team.settled();
  const task = await team.task();
  expect(task).toMatchObject({ status: "pending", delivery: { status: "queued" } });
  expect(task.delivery.waiting[0].reason).toContain("wake.cooldownMinutes");
  expect(team.launches).toHaveLength(1);

  // Codex names the time of day at which its limit ends.
  await box.json("wait 1", later(name === "codex" ? 23 * HOUR : 15 * MINUTE));
  expect(team.launches).toHaveLength(2);
});

test("a usage limit between seeing a task and claiming it starts a cooldown too", async ({ box, team }) => {
  team.agent("worker", [["inbox", USAGE_LIMIT]]);
  await team.send("worker");
  await team.settled();
  expect((await box.run("send --to worker --subject More")).stdout).toContain("wake.cooldownMinutes");
});

test("a run that finishes its work and merely mentions a rate limit starts no cooldown", async ({ team }) => {
  team.agent("worker", [[...FINISH, { say: "The client now retries on 429 Too Many Requests." }]]);
  for (let sends = 0; sends < 2; sends++) {
    await team.send("worker");
    await team.settled();
  }
  expect((await team.task("2")).status).toBe("completed");
});
