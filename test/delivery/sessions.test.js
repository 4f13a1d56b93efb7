import { expect } from "vitest";
import { ago, inCodex, MINUTE } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { attemptsOf, FINISH, test } from "../support/team.js";

test("a busy session is waited for and never doubled", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "UserPromptSubmit", "s1", { env: ago(5 * MINUTE) });
  expect((await box.run("send --to codex --subject Cart")).stdout).toContain("codex has an open session");
  expect((await box.hook("codex", "PostToolUse", "s1")).text).toContain("Cart");
  expect((await team.task()).delivery.status).toBe("queued");

  await box.json("claim 1", { env: inCodex("s1") });
  await team.settled();
  expect(team.launches).toEqual([]);
  expect(attemptsOf(await team.task())).toEqual(["hook plugin_delivered", "command claimed"]);
});

test("after ten minutes behind a busy session the person is told, and still nothing is launched", async ({
  box,
  team,
}) => {
  team.host("codex", [FINISH]);
  team.desktop();
  await box.hook("codex", "UserPromptSubmit", "s1", { env: ago(12 * MINUTE) });
  await team.send("codex", [], { env: { ...ago(11 * MINUTE), CODEX_SANDBOX: "seatbelt" } });
  await box.hook("codex", "PostToolUse", "s1");
  await team.settled();
  expect(team.notifications).toMatchObject([{ message: expect.stringContaining("busy for ten minutes") }]);
  expect(team.launches).toEqual([]);
});

test("an idle session that has been silent for a minute leads to a launch", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "Stop", "s1", { env: ago(MINUTE) });
  await team.send("codex");
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});

test("an idle session gets the rest of its minute before the launch", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "Stop", "s1", { env: ago(MINUTE - 2000) });
  await team.send("codex");
  await team.settled();
  const timeOf = (type) =>
    Date.parse(team.commits.find(({ events }) => events.some((event) => event.type === type)).at);
  expect(timeOf("run.started") - timeOf("session.seen")).toBeGreaterThanOrEqual(MINUTE);
});

test("a session that ends without taking the task makes way for a launch", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "UserPromptSubmit", "s1");
  await team.send("codex");
  await box.hook("codex", "SessionEnd", "s1");
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});

test("a busy session in another project holds nothing up", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "UserPromptSubmit", "s1", { cwd: box.repository("blog") });
  await team.send("codex");
  await until(() => team.commands.length === FINISH.length);
  expect(team.launches).toMatchObject([{ cwd: box.project }]);
});
