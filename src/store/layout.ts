import type { Page } from "../board/task-table.ts";

/** Items of one list that are written first, in these groups, so that a reader can leave them unparsed. */
export interface Paging {
  field: string;
  pages: unknown[][];
}

/** Where a page lies in the file, from the separator before its first item. */
type Extent = [count: number, start: number, end: number];

const PIECE_CHARACTERS = 48 * 1024;
const PAGES_FIELD = ',\n "pages": ';
const NEWLINE = 10;

/** JSON with a line for each item of a list. In pieces, so that a large board is never in memory again as one string. */
export function* toPieces(json: Record<string, unknown>, paging?: Paging): Generator<string> {
  const extents: Extent[] = [];
  let piece = "";
  let bytes = 0;
  const cut = (): string => {
    const whole = piece;
    bytes += Buffer.byteLength(whole);
    piece = "";
    return whole;
  };

  for (const [index, [field, value]] of Object.entries(json).entries()) {
    piece += `${index === 0 ? "{" : ","}\n ${JSON.stringify(field)}: `;
    if (!Array.isArray(value) || value.length === 0) {
      piece += JSON.stringify(value);
      continue;
    }
    let separator = "[";
    const add = (item: unknown): void => {
      piece += `${separator}\n  ${JSON.stringify(item)}`;
      separator = ",";
    };
    const pages = field === paging?.field ? paging.pages : [];
    for (const page of pages) {
      yield cut();
      const start = bytes;
      page.forEach(add);
      yield cut();
      extents.push([page.length, start, bytes]);
    }
    const paged = new Set(pages.flat());
    for (const item of value) {
      if (!paged.has(item)) add(item);
      if (piece.length >= PIECE_CHARACTERS) yield cut();
    }
    piece += "\n ]";
  }
  yield `${piece}${extents.length > 0 ? PAGES_FIELD + JSON.stringify(extents) : ""}\n}\n`;
}

/** Parses all but the pages, or throws. `onDamage` gives the error for a page that later turns out to be spoilt. */
export function fromPieces(file: Buffer, onDamage: () => Error): { json: unknown; pages: Page[] } {
  const at = file.lastIndexOf(PAGES_FIELD);
  // A power cut leaves NULs in a file that was not synced.
  if (at === -1 || file.includes(0)) return { json: JSON.parse(file.toString()), pages: [] };

  const extents: Extent[] = JSON.parse(file.toString("utf8", at + PAGES_FIELD.length, file.length - 2));
  const rest = file.toString("utf8", extents.at(-1)?.[2], at).replace(/^,/, "");
  const json = JSON.parse(`${file.toString("utf8", 0, extents[0]?.[1])}[${rest}}`);
  return { json, pages: extents.map(([count, start, end]) => pageOf(file.subarray(start + 1, end), count, onDamage)) };
}

function pageOf(lines: Buffer, count: number, onDamage: () => Error): Page {
  const parse = (start: number, end?: number): unknown[] => {
    try {
      return JSON.parse(`[${lines.toString("utf8", start, end)}]`);
    } catch {
      throw onDamage();
    }
  };
  let first: unknown;
  let last: unknown;
  return {
    count,
    first: () => (first ??= parse(0, lines.indexOf(NEWLINE, 1) - 1)[0]),
    last: () => (last ??= parse(lines.lastIndexOf(NEWLINE))[0]),
    mentions: (json) => lines.includes(json),
    read: () => parse(0),
  };
}
