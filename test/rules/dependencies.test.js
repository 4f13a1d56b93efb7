import { expect, test } from "vitest";
import { blockedBy, findCycle, stuckBehind } from "../../src/board/inbox/dependencies.ts";
import { does, finishes, given, sends, stores } from "./given.js";

const chain = () => given(sends("sam", "ada"), sends("sam", "bob", { after: ["1"], wake: true }));

test("a task that waits for another is in no inbox, and cannot be claimed", () => {
  expect([chain().inbox("bob"), chain().notices("2")]).toEqual([[], []]);
  const { message } = chain().refusalOf(does("bob", "claim", { id: "2" }));
  expect(message).toBe("Task 2 waits for task 1, so it cannot be claimed yet.");
});

test("it is delivered as it was sent once the last of its dependencies is complete", () => {
  const board = chain().when(sends("sam", "cy", { after: ["1", "2"] }), finishes("ada"));
  expect(board.task("2").notices).toMatchObject([{ kind: "task", to: "bob", wake: true }]);
  expect(blockedBy(board.task("3"))).toEqual(["2"]);
  expect(board.when(finishes("bob", "2")).notices("3")).toEqual(["task cy"]);
  expect(board.task("3").notices[0].wake).toBeUndefined();
});

test("work that waits for its review releases nothing", () => {
  const board = chain().when(does("ada", "claim"), does("ada", "review"));
  expect(board.inbox("bob")).toEqual([]);
  expect(board.when(does("sam", "approve")).inbox("bob")).toEqual(["2 task"]);
});

test("a failed dependency is told to the sender, and reopening it takes that back", () => {
  const board = chain().when(sends("sam", "cy", { after: ["2"] }), does("ada", "fail"));
  expect([board.notices("2"), board.notices("3")]).toEqual([["stuck sam"], []]);
  expect(stuckBehind(board.task("3"), board.board).id).toBe("2");
  expect(board.when(does("sam", "reopen")).notices("2")).toEqual([]);
  expect(stuckBehind(board.task("3"), board.board)).toBeUndefined();
});

test("a dependency that is reopened holds back a follower again, unless that has been claimed", () => {
  const reopened = (...steps) => chain().when(finishes("ada"), ...steps, does("sam", "reopen"));
  expect(reopened().inbox("bob")).toEqual([]);
  expect(reopened(does("bob", "claim", { id: "2" })).inbox("bob")).toEqual(["2 working"]);
});

test("dropping the last dependency releases the task", () => {
  expect(
    chain()
      .when(stores("sam", { type: "task.linked", task: "2", after: [] }))
      .inbox("bob"),
  ).toEqual(["2 task"]);
});

test("a cycle is found as a path, also at the end of a chain that is deeper than the call stack", () => {
  expect(findCycle(["1"], (id) => ({ 1: ["2", "3"], 2: ["3"] })[id])).toBeUndefined();
  const afterOf = (id) => [id === "50000" ? "49999" : String(Number(id) + 1)];
  expect(findCycle(["1"], afterOf)).toEqual(["49999", "50000", "49999"]);
});
