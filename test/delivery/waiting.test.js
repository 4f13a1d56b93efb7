import { expect } from "vitest";
import { needs } from "../../src/features/needs/needs.ts";
import { HOUR, MINUTE } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { movableClock } from "../support/movable-clock.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";

const LIMITED = ["claim", { say: "You've hit your usage limit." }];
const AT_A_TIME = /goes on by itself at \d\d:\d\d \(in 1[345]m\)/;
const launched = (team, times) => until(() => team.launches.length >= times, { timeout: 90_000 });

test("after a cooldown each project's work goes on by itself, with its own variables", async ({ box, team }) => {
  const sleep = movableClock(box);
  team.agent("worker", [LIMITED, FINISH]);
  const blog = box.repository("blog");
  await team.send("worker", [], { env: { PROJECT_KEY: "shop" } });
  await team.waiting();
  const sent = await box.run("send --to worker --subject Post", { cwd: blog, env: { PROJECT_KEY: "blog" } });
  expect(sent.stdout).toMatch(AT_A_TIME);
  const waiters = await team.waiting(2);
  for (const command of ["why 1", "status"]) expect((await box.run(command)).stdout, command).toMatch(AT_A_TIME);
  expect((await openBoard(box).call({ isReadOnly: true }, needs))[0].text).toMatch(AT_A_TIME);
  expect((await box.json("status")).limits).toMatchObject([
    { reason: "cooldown", tasks: ["1"], until: expect.stringMatching(/^20/) },
  ]);
  expect(await team.waiting(2)).toEqual(waiters);

  sleep(16 * MINUTE);
  await launched(team, 3);
  await team.waiting(0);
  const places = team.launches.slice(1).map(({ cwd, env }) => [cwd, env.PROJECT_KEY]);
  expect(places.sort()).toEqual([
    [blog, "blog"],
    [box.project, "shop"],
  ]);
  expect((await team.task()).status).toBe("completed");
});

test("the waiter ends once nothing waits, one that was killed is replaced, and a clock set back ends the wait", async ({
  box,
  team,
}) => {
  const move = movableClock(box);
  team.agent("worker", [LIMITED, FINISH]);
  await team.send("worker");
  await team.waiting();
  await box.json("cancel 1");
  await team.waiting(0);

  await team.send("worker");
  await team.settled();
  await box.json("why 2");
  await team.waiting();
  move(-2 * HOUR);
  await launched(team, 2);
  await team.waiting(0);
  expect((await team.task("2")).status).toBe("completed");
});

test("uninstall ends the runs and the waiter, and leaves their work paused", async ({ box, team }) => {
  team.agent("limited", [LIMITED]);
  team.agent("worker", [["claim", { write: "notes" }, { gate: "never" }], FINISH]);
  await team.send("limited");
  await team.waiting();
  await team.send("worker");
  await team.reached("never");
  expect((await box.run("uninstall")).stdout).toMatch(/Ended run-\d+\..*\n.*paused, until `agentbridge resume`/);
  await team.waiting(0);
  expect((await box.run("why 2")).stdout).toContain("all work is paused");
  await box.json("resume worker");
  expect((await box.json("wait 2")).status).toBe("completed");
});

test("a run that was dispatched after another waits for the hourly cap, and says until when", async ({ box, team }) => {
  const sleep = movableClock(box);
  team.configure({ wake: { launchesPerHour: 1 } });
  team.agent("worker", [[{ gate: "go" }, ...FINISH], [{ say: "Done" }]], { permissions: ["read-only", "edit"] });
  await team.send("worker");
  await box.json("dispatch worker Go --after 1");
  team.open("go");
  await team.waiting();
  for (const command of ["why 2", "status"])
    expect((await box.run(command)).stdout, command).toMatch(/wake.launchesPerHour.* by itself at \d\d:\d\d/);
  sleep(HOUR);
  await launched(team, 2);
  await team.waiting(0);
  expect((await team.task("2")).result).toBe("Done");
});
