import { expect } from "vitest";
import { withText } from "../../src/features/tasks/with-text.ts";
import { test } from "../support/fixtures.js";

const LONG = "Make the upload client try again ".repeat(20);

test.for([
  [{}, "Fix it\n", { subject: "Fix it" }],
  [{ body: "Details" }, "Fix it", { subject: "Fix it", body: "Details" }],
  [{}, "\r\nFix it\r\n\r\nAll of it\r\n", { subject: "Fix it", body: "\r\nFix it\r\n\r\nAll of it\r\n" }],
  [{}, LONG, { subject: `${LONG.slice(0, 98)}…`, body: LONG }],
  [{}, "漢".repeat(600), { subject: `${"漢".repeat(99)}…`, body: "漢".repeat(600) }],
])("the text of a send gives a subject, and keeps every word (%#)", ([request, text, expected]) => {
  expect(withText(request, text)).toEqual(expected);
});

test.for([
  [{ subject: "S" }, "Fix it", "Both a text and --subject"],
  [{ body: "Details" }, "Fix it\nNow", "Both a text of several lines and a body"],
  [{}, " \n", "missing or empty"],
])("a send of %j and %j is refused", ([request, text, cause]) => {
  expect(() => withText(request, text)).toThrow(cause);
});

test("a task goes its whole way without flags, and no reply names a state as programs do", async ({ box }) => {
  box.configure({ notify: false, wake: { enabled: false } });
  await box.json("send codex -", { input: "Fix the cart\n\nIt counts twice.\n" });
  await box.json("send codex Later --after 1");
  const replies = [];
  const reply = async (line) => {
    const { stdout, stderr } = await box.run(line);
    replies.push(stdout + stderr);
    return stdout + stderr;
  };
  for (const [steps, standing] of [
    [["question 1 Which --as codex"], "is waiting for an answer from human."],
    [["answer 1 This", "claim 1 --as codex", "review 1 Ready --as codex"], "is in review, with human."],
    [["review 1 changes Again"], "is sent back to codex."],
  ]) {
    for (const step of steps) await reply(step);
    expect(replies.at(-1)).toContain(`Task 1 ${standing}`);
    for (const line of ["status", "board", "show 1", "show 2", "why 1", "search cart", "reopen 1"]) await reply(line);
  }
  expect(replies.join("").match(/\b[a-z]+_[a-z]+\b/g)).toBeNull();
  expect(await box.json("show 1")).toMatchObject({
    status: "changes_requested",
    subject: "Fix the cart",
    body: "Fix the cart\n\nIt counts twice.\n",
  });
});

test("the person is told once how an agent is reached, and is not sent to wait in vain", async ({ box }) => {
  const advice = "An open Codex can be reached only";
  const reply = async (line) => (await box.run(line)).stdout;
  expect(await reply("send codex One --no-wake")).toMatch(new RegExp(`${advice}.*\nNext: agentbridge wake codex\n$`));
  expect(await reply("send codex Two --no-wake")).not.toContain(advice);
  expect(await reply("why 2")).toContain(advice);
});
