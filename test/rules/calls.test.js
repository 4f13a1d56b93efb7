import { expect, test } from "vitest";
import { roundOf } from "../../src/board/tasks/calls.ts";
import { nextStep } from "../../src/board/tasks/next-step.ts";
import { itemLine } from "../../src/features/items/list-replies.ts";
import { does, finishes, given, isChecked, looksAt, sends, stores } from "./given.js";

const handedIn = () => given(sends("sam", "ada", { requiredReviewer: "rex" }), finishes("ada"));
const again = [does("rex", "changes", { body: "More" }), finishes("ada")];
const CONFLICT = { code: "CONFLICT" };

test.for(["approve", "changes"])("%s for an earlier round is refused, also without code", (verdict) => {
  const scenario = handedIn().when(...again);
  expect(scenario.refusalOf(does("rex", verdict, { body: "So", meant: { round: 1 } }))).toMatchObject({
    ...CONFLICT,
    message: expect.stringContaining("at round 2, and this was for round 1"),
  });
  expect(nextStep(scenario.task(), scenario.view("rex")).options.round).toBe("2");
  expect(scenario.when(does("rex", verdict, { body: "So", meant: { round: 2 } })).events).toHaveLength(1);
});

test("a reviewer who gives no verdict is told of both, and not just to approve", () => {
  expect(handedIn().refusalOf(does("rex", "review", { body: "reject" }))).toMatchObject({
    code: "NOT_ALLOWED",
    message: "Task 1 waits for your verdict, which is either approve or changes.",
    next: expect.stringMatching(/changes .* or .*approve/),
  });
});

test("a verdict that names no round is for the one that its caller was last shown", () => {
  const scenario = handedIn().when(looksAt("rex"), ...again);
  expect(scenario.refusalOf(does("rex", "approve")).message).toContain("round 2, which you have not been shown");
  expect(scenario.when(looksAt("rex"), does("rex", "approve")).task().status).toBe("completed");
  // A script reads nothing.
  expect(
    handedIn()
      .when(...again, does("rex", "approve"))
      .task().status,
  ).toBe("completed");
});

test("an answer belongs to one question", () => {
  const asks = (body) => does("ada", "question", { body });
  const answers = (meant) => does("sam", "answer", { body: "Yes", meant });
  const scenario = given(sends("sam", "ada"), asks("Tabs?"), looksAt("sam"), answers(), asks("Drop the table?"));
  for (const meant of [{ question: 1 }, {}]) expect(scenario.refusalOf(answers(meant))).toMatchObject(CONFLICT);
  expect(scenario.when(answers({ question: 2 })).task().status).toBe("pending");
});

test("a hand-in is a round before its files are read, and land is for one round", () => {
  const placed = stores("agentbridge", { type: "landing.placed", task: "1", worktree: "/w" });
  const held = stores("agentbridge", { type: "landing.held", task: "1", reason: "waits", body: "" });
  const scenario = given(sends("sam", "ada", { land: {} }), placed, finishes("ada"), isChecked(), held);
  scenario.when(does("sam", "reopen"), finishes("ada"));
  expect(roundOf(scenario.task())).toBe(2);
  expect(roundOf(scenario.when(isChecked(), held).task())).toBe(2);
  expect(scenario.refusalOf(does("sam", "land", { meant: { round: 1 } }))).toMatchObject(CONFLICT);
  expect(scenario.when(does("sam", "land", { meant: { round: 2 } })).task().landing.wants).toBe("land");
});

test("comments go in the verdict's commit, and in the line that an inbox or a hook prints", () => {
  const comments = [{ line: { path: "a.ts", number: 3, code: "x", side: "old", round: 1 }, body: "Keep this" }];
  const scenario = handedIn();
  const before = scenario.seq;
  const task = scenario.when(does("rex", "changes", { comments })).task();
  expect([scenario.seq - before, scenario.notices()]).toEqual([1, ["changes ada"]]);
  expect(itemLine({ task, reason: "changes", notices: task.notices })).toContain('"a.ts" former line 3: "Keep this"');
});
