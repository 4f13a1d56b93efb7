import { expect } from "vitest";
import { change } from "../../src/features/tasks/change.ts";
import { send } from "../../src/features/tasks/send.ts";
import { snapshotOf } from "../support/data-folder.js";
import { ago, DAY, HOUR, inCodex, test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";

const SEND = "send --as claude --to codex --subject work --no-wake";
const onBoard = (box) =>
  snapshotOf(box)
    .tasks.map(({ id }) => id)
    .sort((a, b) => a - b);

async function runAll(box, env, commands) {
  for (const command of commands) await box.json(command, { env });
}

test("a task is archived 7 days after it closed, and is still found by show, its key and reopen", async ({ box }) => {
  const body = "long ".repeat(500);
  await runAll(box, ago(9 * DAY), [[...SEND.split(" "), "--key", "k", "--body", body], SEND]);
  await runAll(box, ago(7 * DAY + HOUR), ["claim 1 --as codex", "done 1 --as codex --result fixed"]);
  await runAll(box, ago(7 * DAY - HOUR), ["cancel 2 --as claude"]);
  expect(onBoard(box)).toEqual(["1", "2"]);

  await box.json("status");
  expect(onBoard(box)).toEqual(["2"]);
  expect((await box.json("inbox --as claude")).tasks).toMatchObject([{ id: "1", result: "fixed" }]);
  expect(snapshotOf(box).unread).toEqual([]);
  expect(await box.json("show 1")).toMatchObject({ status: "completed", body, result: "fixed" });
  expect(await box.json(`${SEND} --key k`)).toMatchObject({ id: "1", status: "completed" });
  expect(await box.json("reopen 1 --as claude --no-wake")).toMatchObject({ status: "changes_requested", body });
  expect(onBoard(box)).toEqual(["1", "2"]);
  expect((await box.json("board --all")).total).toBe(2);
});

test("past 200 closed tasks the oldest are archived, down to 100, and are still found", async ({ box }) => {
  const board = openBoard(box);
  for (let number = 1; number <= 201; number++) {
    await board.call("claude", send, { subject: `task ${number}`, key: `k${number}`, wake: false });
    if (number <= 200) await board.call("claude", change, { action: "cancel", id: String(number), wake: false });
  }
  await box.json("status");
  expect(onBoard(box)).toHaveLength(201);

  await runAll(box, {}, ["cancel 201 --as claude", "status"]);
  expect(onBoard(box)).toEqual(Array.from({ length: 100 }, (_, index) => String(102 + index)));
  expect((await box.json("board --all")).total).toBe(201);
  expect(await box.json("show 1")).toMatchObject({ subject: "task 1", status: "canceled" });
  expect(await box.json(`${SEND} --key k50`)).toMatchObject({ id: "50" });
  expect(await box.json("reopen 101 --as claude --no-wake")).toMatchObject({ status: "pending" });
});

test("clean archives closed tasks at once, and a dry run only lists them", async ({ box }) => {
  await runAll(box, ago(2 * DAY), [SEND, SEND, SEND, "cancel 1 --as claude"]);
  await runAll(box, {}, ["cancel 2 --as claude", "clean", "clean --all --dry-run"]);
  expect(onBoard(box)).toEqual(["1", "2", "3"]);
  await box.json("clean --days 1");
  expect(onBoard(box)).toEqual(["2", "3"]);
  await box.json("clean --all");
  expect(onBoard(box)).toEqual(["3"]);
});

for (const [holder, env] of Object.entries({ session: inCodex("one"), name: { AGENTBRIDGE_AGENT: "codex" } })) {
  test(`a task whose ${holder} is silent for 24 hours fails, its sender is told, and it can be reopened`, async ({
    box,
  }) => {
    await runAll(box, ago(25 * HOUR), [SEND]);
    await runAll(box, { ...env, ...ago(25 * HOUR) }, ["claim 1"]);
    expect(await box.json("show 1", { env: ago(2 * HOUR) })).toMatchObject({ status: "working" });

    expect((await box.json("inbox --as claude")).tasks).toMatchObject([{ id: "1", status: "failed" }]);
    expect((await box.json("show 1")).thread).toMatchObject([
      { kind: "expire", body: expect.stringMatching(/codex.* silent for 24 hours/) },
    ]);

    expect((await box.run("done 1 --result late", { env })).code).toBe(4);
    const reopened = await box.json("reopen 1 --as claude --no-wake");
    expect(reopened).toMatchObject({ status: "pending", to: "codex" });
    expect(reopened.thread).toContainEqual(expect.objectContaining({ kind: "late_result", body: "late" }));
    await box.json("claim 1", { env });
    expect(await box.json("done 1", { env })).toMatchObject({ status: "completed" });
  });
}

test("a holder that shows signs of life only through its hooks keeps its task for days", async ({ box }) => {
  await runAll(box, ago(3 * DAY), [SEND]);
  await runAll(box, { ...inCodex("one"), ...ago(3 * DAY) }, ["claim 1"]);
  for (const hours of [52, 32, 12]) await box.hook("codex", "PostToolUse", "one", { env: ago(hours * HOUR) });
  expect(await box.json("show 1")).toMatchObject({ status: "working" });
});

test("tasks that wait never expire, and the 24 hours start again at the answer", async ({ box }) => {
  await runAll(box, ago(400 * DAY), [
    ...[SEND, SEND, SEND, SEND],
    ...[2, 3, 4].map((id) => `claim ${id} --as codex`),
    "question 2 --as codex --body which --no-wake",
    ...[3, 4].map((id) => `review ${id} --as codex --no-wake`),
    "review 4 --as claude --verdict changes --body More --no-wake",
  ]);
  const statuses = async () => (await box.json("board")).tasks.map(({ status }) => status);
  expect(await statuses()).toEqual(["pending", "input_required", "review_requested", "changes_requested"]);
  await box.json("answer 2 --as claude --body this --no-wake");
  expect(await statuses()).toEqual(["pending", "working", "review_requested", "changes_requested"]);
});
