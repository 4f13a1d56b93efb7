import { expect, test } from "vitest";
import { DAY, MINUTE } from "../../src/base/time.ts";
import { claimQueue, impliedTask, possibleActions } from "../../src/board/tasks/decide.ts";
import { does, finishes, given, opens, passes, sends, showsLife, tidiedAfter } from "./given.js";

const claimed = () => given(opens("ada@one"), opens("ada@two"), sends("sam", "ada"), does("ada@one", "claim"));

test("a task that another session is working on can be neither claimed nor finished", () => {
  for (const action of ["claim", "done", "release"]) {
    const refusal = claimed().refusalOf(does("ada@two", action));
    expect(refusal).toMatchObject({ code: "CONFLICT", message: "Task 1 is held by ada (session one)." });
  }
});

test("a session's repeated claim stores nothing, and one without a session is a conflict", () => {
  expect(claimed().when(does("ada@one", "claim")).events).toEqual([]);
  expect(given(sends("sam", "ada"), does("ada", "claim")).refusalOf(does("ada", "claim")).code).toBe("CONFLICT");
});

test("a claim can be taken over after 30 silent minutes, or a day if its holder is inside a tool call", () => {
  for (const [activity, patience] of [
    ["turn", 30 * MINUTE],
    ["tool", DAY],
  ]) {
    const board = claimed().when(showsLife("ada@one", activity), passes(patience - 1));
    expect(board.refusalOf(does("ada@two", "claim")).code).toBe("CONFLICT");
    expect(board.when(passes(1), does("ada@two", "claim")).task().holder.session).toBe("two");
  }
});

test("a holder that has lost its claim is refused, and its report is kept in the thread", () => {
  const board = claimed().when(does("sam", "reassign", { to: "bob" }));
  expect(board.refusalOf(does("ada@one", "done", { body: "Late" })).message).toContain("your text was kept");
  expect(board.events).toEqual([{ type: "task.noted", task: "1", kind: "late_result", body: "Late" }]);
  expect(board.refusalOf(does("ada@two", "done", { body: "Never mine" })).code).toBe("NOT_ALLOWED");
  expect(board.events).toEqual([]);
});

test("whoever comes second to an open task has lost a race, and a stranger to any other may not", () => {
  expect(given(sends("sam", null), does("ada", "claim")).refusalOf(does("bob", "claim")).code).toBe("CONFLICT");
  expect(given(sends("sam", "ada")).refusalOf(does("bob", "claim")).code).toBe("NOT_ALLOWED");
});

test("the person may act for a sender, but not for an assignee or a chosen reviewer", () => {
  const board = given(sends("sam", "ada", { requiredReviewer: "rey" }));
  expect(possibleActions(board.task(), board.view("human"))).toEqual(["cancel", "reassign", "comment"]);
  expect(board.when(finishes("ada")).refusalOf(does("human", "approve")).code).toBe("NOT_ALLOWED");
});

test("a release wakes nobody, since a launch would undo it", () => {
  const { events } = claimed().when(does("ada@one", "release", { wake: true }));
  expect(events).toEqual([{ type: "task.changed", task: "1", action: "release", status: "pending" }]);
});

test("an archived task comes back in the commit that changes it", () => {
  const board = given(sends("sam", "ada"), finishes("ada"), tidiedAfter(7 * DAY)).when(does("sam", "reopen"));
  expect(board.events.map(({ type }) => type)).toEqual(["task.restored", "task.changed"]);
  expect(board.board.tasks.get("1").status).toBe("changes_requested");
});

test("a claim without an id takes the most urgent task, and of those the oldest", () => {
  const board = given(
    ...["normal", "urgent", "blocker", "urgent"].map((priority) => sends("sam", "ada", { priority })),
  );
  expect(claimQueue(board.view("ada")).map(({ id }) => id)).toEqual(["3", "2", "4", "1"]);
  expect(impliedTask("claim", board.view("ada")).id).toBe("3");
});

test("any other action without an id means the one task in hand, and guesses no further", () => {
  const board = claimed().when(sends("sam", "ada"));
  expect(impliedTask("fail", board.view("ada@one")).id).toBe("1");
  expect(() => impliedTask("done", board.view("bob"))).toThrow("bob has no task that can be finished.");
  board.when(does("ada@one", "claim", { id: "2" }));
  expect(() => impliedTask("done", board.view("ada@one"))).toThrow("2 tasks can be finished: 1, 2.");
});
