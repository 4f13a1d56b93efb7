import { expect } from "vitest";
import { needs } from "../../src/features/needs/needs.ts";
import { send } from "../../src/features/tasks/send.ts";
import { snapshotOf } from "../support/data-folder.js";
import { ago, DAY, HOUR, inClaude, inCodex } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { test } from "../support/team.js";
import { flow } from "../workflows/support.js";

const REVIEWER = { permissions: ["read-only"] };
const deliveries = async (box) => (await box.run("doctor")).stdout;

async function handIn(box, reviewer, options) {
  await box.json("send --as gemini --to pi --subject Cart --no-wake", options);
  await box.json("claim 1 --as pi", options);
  await box.json(`review 1 --as pi --reviewer ${reviewer}`, options);
}

test("a reviewer's run that looks at the task and dies is launched again", async ({ box, team }) => {
  team.agent("critic", [["show 1", { exit: 1 }], ["review 1 --verdict approve"]], REVIEWER);
  await handIn(box, "critic");
  await team.settled();
  expect([(await team.task()).status, team.launches.length]).toEqual(["completed", 2]);
});

test.for([
  ["dies each time", [{ exit: 1 }], 3],
  ["ends well without a verdict", [], 1],
])("if a reviewer's run looks and then %s, the person is told once", async ([, ending, launches], { box, team }) => {
  team.desktop();
  team.agent("critic", [["show 1", ...ending]], REVIEWER);
  await handIn(box, "critic");
  await team.settled();
  expect(team.notifications).toMatchObject([{ message: expect.stringContaining("without acting on it") }]);
  expect(await deliveries(box)).toMatch(/Task 1 has waited \d+s for critic/);

  expect((await box.run("inbox", { env: ago(-3 * DAY) })).stdout).toContain("it has not reached critic");
  await team.settled();
  expect([team.launches.length, team.notifications.length]).toEqual([launches, 1]);
  expect((await box.run("wait 1")).stdout).toContain("Held up: for critic");
});

test("a review that a window has seen and left reaches the desktop, the inbox, why, doctor and Needs you", async ({
  box,
  team,
}) => {
  team.desktop();
  team.configure({ wake: { enabled: false } });
  const then = { env: ago(2 * HOUR) };
  await handIn(box, "codex", then);
  await box.json("show 1", { env: { ...inCodex("c1"), ...then.env } });
  const before = await box.json("why 1", then);

  await box.json("status --as pi");
  await team.settled();
  const words = "codex has seen it, but has given no verdict";
  expect(team.notifications).toMatchObject([{ message: expect.stringContaining(words) }]);
  expect(before.oversight).toEqual({
    who: "codex",
    cause: "ignored",
    personHearsBy: expect.any(String),
    personToldAt: null,
  });
  expect((await box.json("why 1")).oversight).toMatchObject({ personHearsBy: null, personToldAt: expect.any(String) });
  expect(await deliveries(box)).toContain(words);
  expect(await openBoard(box).call("human", needs)).toMatchObject([{ item: { id: "1" }, isYours: true }]);
  expect((await box.run("inbox")).stdout).toContain(words);

  await box.json("status --as pi", { env: ago(-30 * DAY) });
  await team.settled();
  expect(team.notifications).toHaveLength(1);
});

test("a backlog that nobody is woken for makes one report, and stays in its pages", async ({ box }) => {
  const board = openBoard(box);
  for (let task = 0; task < 135; task++)
    await board.call("claude", send, { to: "codex", subject: "Later", wake: false });
  const later = { env: ago(-2 * DAY) };
  expect((await box.run("inbox", later)).stdout).toContain(
    "over a day for codex, and nobody is woken for it (and 134 more",
  );
  expect((await box.json("dismiss --all", later)).dismissed).toHaveLength(1);
  expect((await box.json("inbox", later)).total).toBe(0);
  expect((await box.json("why 45", later)).oversight.personToldAt).not.toBeNull();
  expect(snapshotOf(box).sections).toHaveLength(1);
});

test.for([
  ["cannot be delivered", ({ team }) => team.agent("worker", [[{ exit: 1 }]]) ?? team.send("worker")],
  [
    "was left by its holder",
    async ({ box, team }) => {
      await team.send("claude", ["--no-wake"]);
      await box.hook("claude", "UserPromptSubmit", "s1");
      await box.json("claim 1", { env: inClaude("s1") });
      await box.hook("claude", "SessionEnd", "s1");
    },
  ],
  [
    "is a workflow that has failed",
    async ({ box }) => {
      flow(box, [{ id: "check", run: ["node", "-e", "process.exit(1)"] }]);
      await box.json("workflow run flow.yaml --detach");
    },
  ],
])("the step that the inbox suggests clears a task that %s", async ([, prepare], { box, team }) => {
  await prepare({ box, team });
  await team.settled();
  const [, step] = /^Next: agentbridge (.*)$/m.exec((await box.run("inbox")).stdout);
  await box.run(step);
  expect((await box.run("inbox")).stdout).toContain("Nothing waits");
});
