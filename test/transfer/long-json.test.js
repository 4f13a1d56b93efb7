import fc from "fast-check";
import { expect, test } from "vitest";
import { InputFile } from "../../src/transfer/files.ts";
import { isList, itemsOf, parseJson } from "../../src/transfer/json.ts";
import { parseLongJson } from "../../src/transfer/long-json.ts";
import { Spool } from "../../src/transfer/spool.ts";
import { pretty } from "./samples.js";

/** Cuts before every object that it may. */
function inPieces(text) {
  const spool = new Spool();
  spool.add(text);
  return parseLongJson(new InputFile("board.json", spool, 0), 1);
}

const rows = fc.array(fc.oneof(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })), fc.string()), {
  maxLength: 5,
});
const boards = fc.oneof(
  rows,
  fc.record({ 'a"[': rows, version: fc.string(), tasks: rows, inner: fc.record({ rows }) }),
);

test("a value that is read in pieces is the same, and so is the line of each item", () => {
  const property = fc.property(boards, fc.constantFrom("\n", "\r\n", ""), (board, lineEnd) => {
    const text = pretty(board).replaceAll("\n", lineEnd);
    const [whole, cut] = [parseJson({ name: "board.json", text }), inPieces(text)];
    const listed = (json) =>
      [...itemsOf(json, isList(json) ? undefined : "tasks")].map((item) => [item.value, item.path, item.where()]);
    expect(JSON.stringify(cut.value)).toBe(JSON.stringify(whole.value));
    expect(listed(cut)).toEqual(listed(whole));
    expect(cut.where("inner", "rows")).toBe(whole.where("inner", "rows"));
  });
  fc.assert(property, { numRuns: 200, seed: 1 });
});

test.for([
  ["a missing comma", '{"tasks": [\n{"a": 1},\n{"a": 2}\n{"a": 3}]}', /line 4: not valid JSON/],
  ["a comma too many", '{"tasks": [\n{"a": 1},\n{"a": 2},\n]}', /line 4: not valid JSON/],
  ["a missing quote", '{"tasks": [\n{"a": 1},\n{"a: 2},\n{"a": 3}]}', /line 3: not valid JSON/],
  ["a fault in a list that nobody reads", '{"other": [\n{"a": 1},\n{"a": x},\n{"a": 3}]}', /line 3: not valid JSON/],
  ["an early end", '{"tasks": [\n{"a": 1},\n{"a": 2},\n{"a"', /line 4: not valid JSON/],
])("%s is refused with its line", ([, text, message]) => {
  expect(() => inPieces(text)).toThrow(message);
});
