import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/base/time.ts";
import { closes, does, finishes, given, looksAt, opens, passes, sends, showsLife, tidiedAfter } from "./given.js";

const claimed = () => given(opens("ada@one"), sends("sam", "ada"), does("ada@one", "claim"));
const types = ({ events }) => events.map(({ type }) => type);

test("the sender hears once of a task that was seen ten minutes ago, and not claimed", () => {
  const board = given(sends("sam", "ada"), looksAt("ada"));
  expect(board.when(tidiedAfter(10 * MINUTE - 1)).events).toEqual([]);
  expect(board.when(tidiedAfter(1)).notices()).toEqual(["unclaimed sam"]);
  expect(board.when(tidiedAfter(MINUTE)).events).toEqual([]);
});

test("the sender hears at once, and once, of a session that has ended with the task in hand", () => {
  const board = claimed().when(closes("ada@one"), tidiedAfter());
  expect([board.task().status, board.notices()]).toEqual(["working", ["orphaned sam"]]);
  expect(board.when(tidiedAfter(MINUTE)).events).toEqual([]);
});

test("a claim expires after 24 silent hours", () => {
  const board = claimed().when(tidiedAfter(HOUR), tidiedAfter(23 * HOUR - 1));
  expect(board.task().status).toBe("working");
  expect(board.when(tidiedAfter(1)).events).toContainEqual(expect.objectContaining({ action: "expire" }));
  expect([board.task().status, board.notices()]).toEqual(["failed", ["failed sam"]]);
});

test("after a long sleep the person is told first, and the holder gets an hour to show life", () => {
  const awake = () => claimed().when(tidiedAfter(3 * DAY));
  expect(types(awake())).toEqual(["delivery.stalled"]);
  expect(awake().when(tidiedAfter(HOUR)).task().status).toBe("failed");
  expect(awake().when(passes(MINUTE), showsLife("ada@one"), tidiedAfter(HOUR)).task().status).toBe("working");
});

test("a closed task is archived after seven days, and its unread result stays in the inbox", () => {
  const board = given(sends("sam", "ada"), finishes("ada"));
  expect(board.when(tidiedAfter(7 * DAY - 1)).events).toEqual([]);
  expect(types(board.when(tidiedAfter(1)))).toEqual(["task.archived"]);
  expect([board.board.tasks.has("1"), board.inbox("sam")]).toEqual([false, ["1 result"]]);
});

test("a session is forgotten after seven days, unless it holds a task", () => {
  const board = claimed().when(does("ada@one", "question"), opens("bob@two"), tidiedAfter(7 * DAY));
  expect([...board.board.sessions.keys()]).toEqual(["one"]);
});
