import { expect, test } from "vitest";
import { MINUTE } from "../../src/base/time.ts";
import { overlapsOf } from "../../src/board/team/overlaps.ts";
import { closes, does, given, opens, passes, sends, showsLife, stores, tidiedAfter } from "./given.js";

const ADA = { holder: { name: "ada", session: "one" }, project: "shop", workTree: "/shop" };
const reserves = (terms) =>
  stores("ada@one", { type: "files.reserved", ...ADA, globs: ["src/**"], minutes: 30, ...terms });
const reserved = (terms) => given(opens("ada@one"), reserves(terms));
const claimed = () => given(opens("ada@one"), sends("sam", "ada"), does("ada@one", "claim"), reserves({ claim: "1" }));
const holders = ({ board }) => board.reservations.map(({ holder }) => holder);

function overlaps(board, who, wanted) {
  const view = board.view(who);
  return overlapsOf({ ...ADA, holder: view.actor, globs: ["src/cart.js"], ...wanted }, view).map(({ glob }) => glob);
}

test.for([
  ["src/New.js", "SRC/new.JS"],
  ["docs/*.MD", "Docs/readme.md"],
  ["\u039f\u0394\u039f\u03a3*", "\u03bf\u03b4\u03bf\u03c3\u03b1"],
  ["caf\u00e9/**", "CAFE\u0301/menu"],
])("%s is in the way of %s only on a disk that ignores letter case", ([held, wanted]) => {
  const met = (ignoresCase) => overlaps(reserved({ globs: [held], ignoresCase }), "bob", { globs: [wanted] });
  expect([met(true), met(undefined)]).toEqual([[held], []]);
});

test("a reservation is in the way of other names and sessions, in the same project only", () => {
  const board = reserved();
  expect(["bob", "ada@two", "ada@one", "ada"].map((who) => overlaps(board, who))).toEqual([
    ["src/**"],
    ["src/**"],
    [],
    [],
  ]);
  expect(overlaps(board, "bob", { workTree: "/shop-2", project: "shop" })).toEqual(["src/**"]);
  expect(overlaps(board, "bob", { workTree: "/depot", project: "depot" })).toEqual([]);
  expect(overlaps(board, "bob", { globs: ["docs/**"] })).toEqual([]);
});

test("it stops counting when its time is up, and housekeeping then removes it", () => {
  const board = reserved().when(passes(30 * MINUTE - 1));
  expect(overlaps(board, "bob")).toEqual(["src/**"]);
  expect(overlaps(board.when(passes(1)), "bob")).toEqual([]);
  expect(holders(board.when(tidiedAfter()))).toEqual([]);
});

test("signs of life extend only a reservation that is kept alive", () => {
  const steps = [passes(20 * MINUTE), showsLife("ada@one"), tidiedAfter(20 * MINUTE)];
  expect(holders(reserved({ isKeptAlive: true }).when(...steps))).toEqual([ADA.holder]);
  expect(holders(reserved().when(...steps))).toEqual([]);
});

test("reserving a glob again renews it, and giving one up keeps the others", () => {
  const board = reserved({ globs: ["a", "b", "c"] });
  board.when(
    reserves({ globs: ["a"], minutes: 5 }),
    stores("ada@one", { type: "files.unreserved", ...ADA, globs: ["b"] }),
  );
  expect(board.board.reservations).toMatchObject([
    { globs: ["c"], minutes: 30 },
    { globs: ["a"], minutes: 5 },
  ]);
});

test.for([
  ["ada@one", "done"],
  ["ada@one", "release"],
  ["ada@one", "fail"],
  ["sam", "cancel"],
])("a claim's files are free once %s has used %s", ([who, action]) => {
  expect(holders(claimed().when(does(who, action)))).toEqual([]);
});

test("a session's files end with it, but those of work under review pass to its name", () => {
  expect(holders(claimed().when(closes("ada@one")))).toEqual([]);
  expect(holders(claimed().when(does("ada@one", "review"), closes("ada@one")))).toEqual([{ name: "ada" }]);
});
