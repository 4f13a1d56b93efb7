import { expect, test } from "vitest";
import { listReceipts } from "../../src/board/inbox/inbox.ts";
import { newsFor } from "../../src/board/inbox/news.ts";
import { closes, does, finishes, given, looksAt, opens, sends } from "./given.js";

test("work stays in its assignee's inbox until it is handed in, and a result only until it is seen", () => {
  const board = given(sends("sam", "ada"));
  expect(board.when(looksAt("ada")).inbox("ada")).toEqual(["1 task"]);
  expect(board.when(does("ada", "claim")).inbox("ada")).toEqual(["1 working"]);
  expect(board.when(does("ada", "done")).inbox("ada")).toEqual([]);
  expect(board.inbox("sam")).toEqual(["1 result"]);
  expect(board.when(looksAt("sam")).inbox("sam")).toEqual([]);
});

test("a task for anyone is in every inbox but its sender's, and only a claim acknowledges it", () => {
  const board = given(sends("sam", null));
  expect(board.when(looksAt("ada")).events).toEqual([]);
  expect(["sam", "ada", "bob"].map((name) => board.inbox(name))).toEqual([[], ["1 task"], ["1 task"]]);
  expect(board.when(does("ada", "claim")).inbox("bob")).toEqual([]);
});

test("urgent items come first, and replies before new work of the same priority", () => {
  const board = given(sends("sam", "ada"), sends("ada", "bob"), sends("sam", "ada", { priority: "urgent" }));
  expect(board.when(finishes("bob", "2")).inbox("ada")).toEqual(["3 task", "2 result", "1 task"]);
});

test("another project's task shows only there, and outside any project", () => {
  const board = given(sends("sam", "ada", { project: "blog" }));
  expect(["shop", "blog", null].map((project) => board.inbox("ada", project))).toEqual([[], ["1 task"], ["1 task"]]);
});

test("a reply is kept for the session that sent the task, until that session ends", () => {
  const board = given(opens("sam@one"), opens("sam@two"), sends("sam@one", "ada"), finishes("ada"));
  expect([board.inbox("sam@one"), board.inbox("sam@two")]).toEqual([["1 result"], []]);
  expect(board.when(closes("sam@one")).inbox("sam@two")).toEqual(["1 result"]);
});

test("work whose session has ended is offered to the name's other sessions", () => {
  const board = given(opens("ada@one"), sends("sam", "ada"), does("ada@one", "claim"));
  expect(board.inbox("ada@two")).toEqual([]);
  expect(board.when(closes("ada@one")).inbox("ada@two")).toEqual(["1 unattended"]);
});

test("a list acknowledges a failure for an agent, but not for the person", () => {
  for (const [sender, receipts] of [
    ["sam", 1],
    ["human", 0],
  ]) {
    const board = given(sends(sender, "ada"), does("ada", "fail"));
    expect(listReceipts(board.task(), board.view(sender))).toHaveLength(receipts);
  }
});

test("a new context hears all that stands, and after that only what has come since", () => {
  const board = given(opens("ada@one"), sends("sam", "ada"));
  const toldUpTo = [{ project: "shop", seq: board.seq }];
  const news = (told) => newsFor(told, board.view("ada@one")).map(({ task }) => task.id);
  expect(news(toldUpTo)).toEqual([]);
  board.when(sends("sam", "ada"));
  expect([news(undefined), news(toldUpTo)]).toEqual([["1", "2"], ["2"]]);
});
