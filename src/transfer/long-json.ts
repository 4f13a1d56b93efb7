// Reads one JSON value that may be too large for memory. Its long lists are cut into pieces, and parsed a piece at a time.
import { lineAt } from "../base/text.ts";
import type { InputFile } from "./files.ts";
import { type Json, parseJson } from "./json.ts";

const PIECE_BYTES = 48 * 1024;
const [QUOTE, BACKSLASH, NEWLINE] = [34, 92, 10];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

/** Whole items of a list, each with the comma after it. The last item of a list is never in one. */
interface Range {
  start: number;
  end: number;
}

interface Piece extends Range {
  line: number;
  count: number;
}

/** All of it is checked before it returns. A long list is in memory only for whoever takes it from `value`. */
export function parseLongJson(file: InputFile, pieceBytes = PIECE_BYTES): Json {
  const { name } = file;
  // The empty object stands in for the item after the last comma.
  const parsePiece = ({ start, end }: Range, line: number) =>
    parseJson({ name, text: `[${file.slice(start, end)}{}]` }, line);
  const itemsIn = (range: Range, line: number) => (parsePiece(range, line).value as unknown[]).slice(0, -1);

  const lists = new Map<string | undefined, Piece[]>();
  let [uncut, from, line] = ["", 0, 1];
  for (const [field, ranges] of rangesIn(file, pieceBytes)) {
    const pieces = ranges.map((range) => {
      const before = file.slice(from, range.start);
      line += breaksIn(before);
      const piece = { ...range, line, count: itemsIn(range, line).length };
      // Its line breaks stay, so that what follows keeps its numbers.
      const breaks = breaksIn(file.slice(range.start, range.end));
      uncut += before + "\n".repeat(breaks);
      [from, line] = [range.end, line + breaks];
      return piece;
    });
    if (pieces.length > 0) lists.set(field, pieces);
  }
  const rest = parseJson({ name, text: uncut + file.slice(from, file.size) });
  if (lists.size === 0) return rest;

  function* items(field: string | undefined): Generator<unknown> {
    for (const piece of lists.get(field) ?? []) yield* itemsIn(piece, piece.line);
    yield* field === undefined ? (rest.value as unknown[]) : Object(rest.value)[field];
  }
  const value = { ...Object(rest.value) };
  for (const field of lists.keys()) {
    if (field === undefined) continue;
    if (Array.isArray(value[field])) Object.defineProperty(value, field, { get: () => [...items(field)] });
    // A later field of that name has replaced the list.
    else lists.delete(field);
  }
  return {
    get value() {
      return lists.has(undefined) ? [...items(undefined)] : value;
    },
    longList: (field) => (lists.has(field) ? items(field) : undefined),
    where(...path) {
      const outer = typeof path[0] === "string" ? [path[0]] : [];
      const [wanted, ...inner] = path.slice(outer.length);
      if (typeof wanted !== "number") return rest.where(...path);
      let index = wanted;
      for (const piece of lists.get(outer[0]) ?? []) {
        if (index < piece.count) return parsePiece(piece, piece.line).where(index, ...inner);
        index -= piece.count;
      }
      return rest.where(...outer, index, ...inner);
    },
  };
}

function breaksIn(text: string): number {
  return lineAt(text, text.length) - 1;
}

/** Where to cut the value if it is a list, or else the lists in its fields. It only counts brackets: the parser judges the rest. */
function rangesIn(file: InputFile, pieceBytes: number): Map<string | undefined, Range[]> {
  const lists = new Map<string | undefined, Range[]>();
  let ranges: Range[] = [];
  let [depth, listDepth, start, nameStart, nameEnd] = [0, -1, 0, 0, 0];
  let [isInText, isEscaped] = [false, false];
  const field = () => file.slice(nameStart, nameEnd);
  for (const { start: base, bytes } of file.chunks()) {
    for (let index = 0; index < bytes.length; index++) {
      const byte = bytes[index];
      if (isEscaped) isEscaped = false;
      else if (isInText) {
        // A quote is missing, and no later bracket means what it seems to.
        if (byte === NEWLINE) return lists;
        if (byte === BACKSLASH) isEscaped = true;
        if (byte !== QUOTE) continue;
        isInText = false;
        if (depth === 1) nameEnd = base + index;
      } else if (byte === QUOTE) {
        isInText = true;
        if (depth === 1) nameStart = base + index + 1;
      } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
        if (depth-- === listDepth) listDepth = -1;
        if (depth <= 0) return lists;
      } else if (byte === OPEN_OBJECT) {
        if (depth++ !== listDepth || base + index - start < pieceBytes) continue;
        ranges.push({ start, end: base + index });
        start = base + index;
      } else if (byte === OPEN_LIST && ++depth <= 2 && listDepth === -1) {
        const name = depth === 1 ? undefined : field();
        [listDepth, start, ranges] = [depth, base + index + 1, []];
        // Of two fields with one name, the later counts. One whose name has an escape in it is left whole.
        lists.delete(name);
        if (!name?.includes("\\")) lists.set(name, ranges);
      }
    }
  }
  return lists;
}
