import { expect, test } from "vitest";
import { DAY, HOUR } from "../../src/base/time.ts";
import { oversightOf } from "../../src/board/oversight/oversight.ts";
import { troubleOf } from "../../src/board/oversight/trouble.ts";
import {
  closes,
  does,
  finishes,
  given,
  looksAt,
  opens,
  passes,
  START,
  sends,
  showsLife,
  tidiedAfter,
} from "./given.js";

const woken = sends("sam", "ada", { wake: true });
const claimed = [opens("ada@one"), woken, does("ada@one", "claim")];
const reports = ({ events }) => events.filter(({ type }) => type === "delivery.stalled");

test.for([
  ["undelivered", "ada", HOUR, [woken]],
  ["unwoken", "ada", DAY, [sends("sam", "ada")]],
  ["unwoken", null, DAY, [sends("sam", null, { wake: true })]],
  ["ignored", "ada", HOUR, [woken, looksAt("ada")]],
  ["ignored", "sam", HOUR, [woken, does("ada", "question"), looksAt("sam")]],
  ["left", "ada", HOUR, [...claimed, closes("ada@one")]],
  ["dead_end", "sam", HOUR, [woken, sends("sam", "bob", { after: ["1"] }), does("ada", "fail")]],
  ["blocked", "bob", 7 * DAY, [sends("sam", "human"), sends("sam", "bob", { after: ["1"] })]],
])("the person hears once of a task that is %s, and waits for %s", ([cause, who, patience, steps]) => {
  const board = given(...steps);
  const { id } = board.board.tasks.values().at(-1);
  expect(oversightOf(board.task(id), board.view())).toMatchObject({ cause, who, hearsAt: START + patience });
  expect(reports(board.when(tidiedAfter(patience - 1)))).toEqual([]);
  expect(reports(board.when(tidiedAfter(1)))).toEqual([{ type: "delivery.stalled", task: id, cause, who }]);
  expect(board.inbox("human")).toContain(`${id} stalled`);
  expect(reports(board.when(tidiedAfter(patience)))).toEqual([]);
});

test("a holder that keeps showing life is reported after a day, as unfinished", () => {
  const board = given(...claimed).when(passes(DAY), showsLife("ada@one"), tidiedAfter());
  expect(reports(board)).toMatchObject([{ cause: "unfinished" }]);
  expect(troubleOf(board.task(), board.view())).toBe("ada has had it for over a day.");
});

test("the person is not told of their own turn, or of a closed task", () => {
  expect(reports(given(sends("sam", "human"), woken, finishes("ada", "2"), tidiedAfter(30 * DAY)))).toEqual([]);
});

test("a backlog gets one report for each name", () => {
  const board = given(sends("sam", "ada"), sends("sam", "bob"), sends("sam", "ada")).when(tidiedAfter(DAY));
  expect(reports(board).map(({ task, others }) => [task, others])).toEqual([
    ["1", ["3"]],
    ["2", undefined],
  ]);
});

test("a task that moves loses its report, and is waited for anew", () => {
  const board = given(woken, tidiedAfter(HOUR)).when(does("sam", "reassign", { to: "bob", wake: true }));
  expect(board.inbox("human")).toEqual([]);
  expect(reports(board.when(tidiedAfter(HOUR)))).toMatchObject([{ cause: "undelivered", who: "bob" }]);
});
