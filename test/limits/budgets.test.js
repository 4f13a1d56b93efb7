import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { answers, calls, init, never, READER } from "../ask/steps.js";
import { DAY } from "../support/fixtures.js";
import { movableClock } from "../support/movable-clock.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";
import { flow, runFlow } from "../workflows/support.js";

const uses = (tokens) => calls("Read", { input_tokens: tokens, output_tokens: 0 });

test("runs count against the day's budget as they work, then wait for midnight, and the person is told once", async ({
  box,
  team,
}) => {
  const sleep = movableClock(box);
  team.desktop();
  team.configure({ budget: { dailyTokens: 100 }, agents: { helper: { host: "claude" } } });
  const [first, second] = [
    [init(), "claim", uses(60), { gate: "first" }, uses(61), never],
    [init(), "claim", uses(50), never],
  ];
  team.host("claude", [first, FINISH]);
  team.host("claude", [second, FINISH], "helper");
  await team.send("claude");
  await team.reached("first");
  await until(async () => (await box.json("status")).today.tokens === 60);
  await team.send("helper");
  await until(() => team.notifications.length > 0);
  team.open("first");
  await team.waiting();
  expect(team.notifications).toMatchObject([{ message: expect.stringContaining("raise budget.dailyTokens") }]);
  const { stdout } = await box.run("status");
  expect(stdout).toMatch(/2 tasks wait, as today's budget of 100 tokens is used up.* by itself at 00:00/);
  expect(stdout).toContain("Used today: 111 of 100 tokens.");

  // A new board has no record of it.
  const elsewhere = { env: { AGENTBRIDGE_HOME: box.folder("other-board") } };
  expect(await team.ask(["claude", "Go"], elsewhere)).toMatchObject({ error: { code: "RATE_LIMITED" } });

  sleep(DAY / 2);
  await until(() => team.launches.length === 4, { timeout: 90_000 });
  await team.waiting(0);
  expect([(await team.task("1")).status, (await team.task("2")).status]).toEqual(["completed", "completed"]);
});

test("a host gets what is left of the day's money, unknown cost is not summed as zero, and a raise goes on at once", async ({
  box,
  team,
}) => {
  movableClock(box);
  team.configure({ budget: { dailyCostUsd: 0.4 } });
  team.host("claude", [[init(), answers("Fine")]]);
  team.agent("worker", [[{ say: "Fine" }], FINISH], READER);
  for (const agent of ["worker", "claude", "claude"]) await team.ask([agent, "Go"]);
  const limits = team.launches.slice(1).map(({ args }) => Number(args[args.indexOf("--max-budget-usd") + 1]));
  expect(limits).toEqual([0.4, expect.closeTo(0.15)]);
  // A task that has no budget is given no folder.
  expect(readdirSync(join(box.config, "..", "spending"))).toEqual([expect.stringMatching(/^day-/)]);
  expect((await box.run("status")).stdout).toContain("at least $0.50 of $0.40");
  expect((await box.run("stats")).stdout).toMatch(
    /claude: .*cost \$0.5000\nworker: .*cost -\nall: .*cost at least \$0.5000/,
  );
  expect((await box.json("stats")).total.usage).toMatchObject({ costUsd: 0.5, isCostPartial: true });

  await team.send("worker");
  await team.waiting();
  team.configure({ budget: { dailyCostUsd: 5 } });
  await team.waiting(0);
  expect((await team.task("4")).status).toBe("completed");
});

test("a task's budget is lifted by the person, and not by the journal", async ({ box, team }) => {
  team.desktop();
  team.host("claude", [[init(), "claim", uses(500), never], FINISH]);
  await team.send("claude", ["--max-tokens", "100"]);
  await team.waiting(0);
  expect(team.notifications).toMatchObject([{ message: expect.stringContaining("edit 1 --max-tokens N") }]);

  const change = (action, status) => ({ type: "task.changed", task: "1", action, status, wake: true });
  const edit = { type: "task.edited", task: "1", options: {} };
  team.writeByHand([change("cancel", "canceled"), change("reopen", "pending"), edit]);
  expect((await box.run("why 1")).stdout).toContain("its budget of 100 tokens is used up");
  await team.waiting(0);
  expect(team.launches).toHaveLength(1);

  expect((await box.run("edit 1 --max-tokens 200")).stdout).toMatch(/used up too.* 500 tokens/);
  await team.waiting(0);
  expect((await box.json("wait 1")).status).toBe("pending");
  expect((await box.run("report")).stdout).toContain("It waits, as its budget of 200 tokens is used up");
  await box.json("edit 1 --max-tokens 1000");
  expect((await box.json("wait 1")).status).toBe("completed");
});

test("a dispatched task waits at its budget, which its sender cannot raise and the person can", async ({
  box,
  team,
}) => {
  team.host("claude", [
    [init(), uses(500), never],
    [init(), uses(200), answers("Done")],
  ]);
  await box.json("dispatch claude Go --max-tokens 100 --as gemini");
  await team.waiting(0);
  expect((await box.run("edit 1 --max-tokens 1000 --as gemini")).stdout).toContain("the lower one still holds");
  await team.waiting(0);
  expect([(await team.task()).status, team.launches.length]).toEqual(["pending", 1]);
  await box.json("edit 1 --max-tokens 1000");
  expect(await box.json("wait 1")).toMatchObject({ status: "completed", result: "Done" });
});

test("a workflow's steps wait at the day's budget, of which the person is told once", async ({ box, team }) => {
  movableClock(box);
  team.desktop();
  team.configure({ budget: { dailyTokens: 0 } });
  team.agent("worker", [[{ say: "Done" }]], READER);
  flow(
    box,
    ["one", "two"].map((id) => ({ id, agent: "worker", prompt: "Go", after: [] })),
  );
  const flowing = runFlow(box);
  await until(() => team.notifications.length > 0);
  expect((await box.run("why 2")).stdout).toMatch(/raise budget.dailyTokens.* by itself at 00:00/);
  team.configure({ budget: { dailyTokens: 100 } });
  expect(await flowing).toMatchObject({ exitCode: 0 });
  await team.settled();
  expect(team.notifications.filter(({ message }) => message.includes("raise budget.dailyTokens"))).toHaveLength(1);
});
