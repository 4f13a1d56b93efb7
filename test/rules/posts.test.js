import { expect, test } from "vitest";
import { DAY } from "../../src/base/time.ts";
import { memoryOf } from "../../src/board/posts/memory.ts";
import { postReceipts, waitingPosts } from "../../src/board/posts/post-inbox.ts";
import { matchAnswers } from "../../src/board/posts/questions.ts";
import { given, posts, stores, tidiedAfter } from "./given.js";

const waiting = (board, who, project) => waitingPosts(board.view(who, project)).map(({ id }) => id);
const reads = (who) => (board) => board.commit(who, postReceipts(waitingPosts(board.view(who)), board.view(who)));
const TO_ADA = { to: "ada", recipients: ["ada"] };

test("a message waits until it is read, and guidance until it is acknowledged", () => {
  const board = given(posts("sam", "message", TO_ADA), posts("sam", "guidance", TO_ADA));
  expect(waiting(board, "ada")).toEqual(["2", "1"]);
  expect(waiting(board.when(reads("ada")), "ada")).toEqual(["2"]);
  expect(waiting(board.when(stores("ada", { type: "post.acknowledged", post: "2" })), "ada")).toEqual([]);
});

test("a post to all waits for newcomers too, but not for its author, and guidance not for the person", () => {
  const board = given(posts("sam", "guidance", { to: "all" }), posts("sam", "message", { to: "all" }));
  expect(["newcomer", "sam", "human"].map((name) => waiting(board, name))).toEqual([["1", "2"], [], ["2"]]);
});

test("a name whose receipt crosses a withdrawal hears that the guidance is void", () => {
  const board = given(posts("sam", "guidance", TO_ADA));
  const late = postReceipts(waitingPosts(board.view("ada")), board.view("ada"));
  expect(waiting(board.when(stores("sam", { type: "post.closed", post: "1", how: "withdrawn" })), "ada")).toEqual([]);
  expect(waiting(board.when(stores("ada", ...late)), "ada")).toEqual(["1"]);
  expect(waiting(board.when(reads("ada")), "ada")).toEqual([]);
});

test("the end of a round closes its project's guidance, and neither messages nor another project's", () => {
  const elsewhere = posts("sam", "guidance", { ...TO_ADA, project: "blog" });
  const board = given(posts("sam", "guidance", TO_ADA), posts("sam", "message", TO_ADA), elsewhere);
  expect(waiting(board.when(stores("sam", { type: "round.closed", project: "shop" })), "ada", null)).toEqual([
    "3",
    "2",
  ]);
});

test("after seven days only memory, waiting guidance and unread messages to a name are left on the board", () => {
  const staying = [posts("sam", "convention"), posts("sam", "guidance", TO_ADA), posts("sam", "message", TO_ADA)];
  const board = given(...staying, posts("sam", "log"), posts("sam", "message", { to: "all" }));
  expect(board.when(tidiedAfter(7 * DAY - 1)).events).toEqual([]);
  expect([...board.when(tidiedAfter(1)).board.posts.keys()]).toEqual(["1", "2", "3"]);
});

test("a project's memory has conventions first, the newest first, and nothing of another project", () => {
  const { board } = given(
    posts("sam", "convention"),
    posts("sam", "decision"),
    posts("sam", "convention", { project: null }),
    posts("sam", "convention", { project: "blog" }),
  );
  expect(memoryOf(board, "shop").map(({ id }) => id)).toEqual(["3", "1", "2"]);
});

test("an answer needs its question's number only where several could be meant", () => {
  const answering = (questions, answer) => {
    const { board } = given(posts("sam", "guidance", { ...TO_ADA, questions }));
    return matchAnswers([answer], [...board.posts.values()], "ada");
  };
  expect(answering(["Why?"], "Speed")).toMatchObject({ answers: ["Speed"], asked: [{ text: "Why?" }] });
  expect(answering(["Why?", "When?"], "1.2: Now")).toMatchObject({ answers: ["Now"], asked: [{ text: "When?" }] });
  expect(() => answering(["Why?", "When?"], "Now")).toThrow("does not say which question");
  expect(() => answering(["Why?"], "1.2: Now")).toThrow("You were asked no question 1.2.");
});
