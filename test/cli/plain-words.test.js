import { expect } from "vitest";
import { inShort, SHORT_FORMS } from "../../src/base/suggestion.ts";
import { VERBS } from "../../src/features/all-verbs.ts";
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
  expect(await reply("why 2")).toContain("If nothing changes, you are told of it");
  expect(await reply("why 2 --as claude")).toContain("If nothing changes, the person is told of it");
});

test("a command is shortened only to what its verb takes without flags", () => {
  for (const [name, options] of Object.entries(SHORT_FORMS)) {
    const places = VERBS.find((verb) => verb.name === name).cli.shorthand;
    expect(places.map((key) => (key === "text" ? "subject" : key))).toEqual(options);
  }
  expect(inShort("agentbridge review 1 --round 2 --body '…' --verdict changes --force")).toBe(
    "agentbridge review 1 changes '…' --round 2 --force",
  );
});

test("the person gets the short form of a command in every reply, and an agent the flags", async ({ box }) => {
  box.configure({ notify: false, wake: { enabled: false } });
  for (const line of ["send codex Cart", "claim 1 --as codex", "question 1 Which --as codex"]) await box.json(line);
  for (const line of ["inbox", "show 1", "why 1", "report"])
    expect((await box.run(line)).stdout).toContain("Next: agentbridge answer 1 '…' --question 1\n");
  expect((await box.run("comment 1")).stderr).toContain("`agentbridge comment 1 '…'`");
  expect((await box.run("comment 1 --as codex")).stderr).toContain("`agentbridge comment 1 --body '…' --as codex`");

  for (const line of ["answer 1 This", "claim 1 --as codex", "review 1 Ready --as codex"]) await box.json(line);
  expect((await box.run("comment 1 Wrong")).stdout).toContain(
    "approve it (`agentbridge review 1 approve --round 1`), or ask for changes (`agentbridge review 1 changes '…' --round 1`).",
  );
});
