import { expect, test } from "vitest";
import { exportBoard, importBoard } from "../../src/board/model/board.ts";
import { readState } from "../../src/board/stored/state.ts";
import { does, finishes, given, opens, posts, sends, stores } from "./given.js";

const claimed = (details) => given(sends("sam", "ada", details), does("ada", "claim"));

test.for([
  ["question", "ada", ["question sam"]],
  ["review", "ada", ["review sam"]],
  ["done", "ada", ["result sam"]],
  ["fail", "ada", ["failed sam"]],
  ["release", "ada", ["released sam", "task ada"]],
  ["cancel", "sam", ["canceled ada"]],
  ["cancel", "human", ["canceled ada", "canceled sam"]],
  ["reassign", "sam", ["reassigned ada", "task bob"]],
  ["comment", "rey", ["comment sam", "comment ada"]],
])("%s by %s leaves these notices: %j", ([action, who, notices]) => {
  expect(
    claimed()
      .when(does(who, action, { body: "Words", to: "bob" }))
      .notices(),
  ).toEqual(notices);
});

test("an assignee that never saw a task does not hear that it has gone", () => {
  expect(given(sends("sam", "ada")).when(does("sam", "cancel")).notices()).toEqual([]);
});

test("a change of status drops earlier news, but not a comment", () => {
  const board = claimed().when(does("rey", "comment", { body: "Mind the cache" }), does("ada", "question"));
  expect(board.when(does("human", "cancel")).notices()).toEqual([
    "comment sam",
    "comment ada",
    "canceled ada",
    "canceled sam",
  ]);
});

test("an answer takes a task back to where the question was asked", () => {
  const asked = [does("ada", "question"), does("sam", "answer")];
  expect(
    given(sends("sam", "ada"))
      .when(...asked)
      .task(),
  ).toMatchObject({ status: "pending", holder: undefined });
  expect(
    claimed()
      .when(...asked)
      .task(),
  ).toMatchObject({ status: "working", holder: { name: "ada", parked: true } });
});

test("a task for anyone goes back to anyone when it is released, until it has been reassigned", () => {
  const board = given(sends("sam", null), does("ada", "claim"));
  expect(board.when(does("ada", "release")).task()).toMatchObject({ to: null, unassigned: true });
  board.when(does("sam", "reassign", { to: "bob" }), does("bob", "claim"), does("bob", "release"));
  expect(board.task()).toMatchObject({ to: "bob", unassigned: undefined });
});

test("approval makes the last report with words the result, and reopening takes it away", () => {
  const board = claimed({ requiredReviewer: "rey" });
  board.when(does("ada", "done", { body: "First" }), does("rey", "changes"), finishes("ada"), does("rey", "approve"));
  expect(board.task()).toMatchObject({ status: "completed", result: "First" });
  expect(board.notices()).toEqual(["approved ada", "result sam"]);
  expect(board.when(does("sam", "reopen")).task()).toMatchObject({ status: "changes_requested", result: undefined });
});

test("an event about an unknown task is skipped", () => {
  const lost = { type: "task.changed", task: "9", action: "done", status: "completed" };
  const { board } = given(sends("sam", "ada")).when(stores("sam", lost));
  expect(exportBoard(board)).toEqual(exportBoard(given(sends("sam", "ada")).board));
});

test("a board is the same after it has been stored and read again", () => {
  const { board } = claimed().when(opens("bob@one"), sends("bob@one", null, { after: ["1"] }), posts("sam", "log"));
  const stored = JSON.parse(JSON.stringify(exportBoard(board)));
  readState(stored);
  expect(exportBoard(importBoard(stored))).toEqual(exportBoard(board));
});
