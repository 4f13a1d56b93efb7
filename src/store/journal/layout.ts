import type { Page } from "../../board/model/task-table.ts";
import { digitsOf, SUM_DIGITS, sumAt, sumOf } from "./checksum.ts";

/** Items of one list that are written first, in these groups, so that a reader can leave them unparsed. */
export interface Paging {
  field: string;
  pages: unknown[][];
}

/** Where a page lies in the file, from the separator before its first item, and the checksums of it and of its ends. */
type Extent = [count: number, start: number, end: number, whole: number, first: number, last: number];

const PIECE_CHARACTERS = 48 * 1024;
const PAGES_FIELD = ',\n "pages": ';
const SUM_FIELD = ',\n "sum": "';
const CLOSING = '"\n}\n';
const ENDING_BYTES = SUM_FIELD.length + SUM_DIGITS + CLOSING.length;
const NEWLINE = 10;

/**
 * JSON with a line for each item of a list. In pieces, so that a large board is never in memory again as one string. The
 * last field is the checksum of all but the pages, which have their own, so that a reader checks only what it uses.
 * A page's bytes hold only until the next piece is asked for.
 */
export function* toPieces(json: Record<string, unknown>, paging?: Paging): Generator<Buffer> {
  const extents: Extent[] = [];
  const unpaged: Buffer[] = [];
  let piece = "";
  let bytes = 0;
  let room = Buffer.alloc(0);
  const inRoom = (): Buffer => {
    // No unit of a string takes more than three bytes.
    if (room.length < piece.length * 3) room = Buffer.allocUnsafe(piece.length * 4);
    return room.subarray(0, room.write(piece));
  };
  const cut = ({ isPage = false } = {}): Buffer => {
    const whole = isPage ? inRoom() : Buffer.from(piece);
    if (!isPage) unpaged.push(whole);
    bytes += whole.length;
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
    if (pages.length > 0) yield cut();
    for (const page of pages) {
      page.forEach(add);
      const lines = cut({ isPage: true });
      extents.push([
        page.length,
        bytes - lines.length,
        bytes,
        sumOf(lines),
        sumOf(firstIn(lines)),
        sumOf(lastIn(lines)),
      ]);
      yield lines;
    }
    const paged = new Set(pages.flat());
    for (const item of value) {
      if (!paged.has(item)) add(item);
      if (piece.length >= PIECE_CHARACTERS) yield cut();
    }
    piece += "\n ]";
  }
  if (extents.length > 0) piece += PAGES_FIELD + JSON.stringify(extents);
  const last = cut();
  yield Buffer.concat([last, Buffer.from(SUM_FIELD + digitsOf(sumOf(Buffer.concat(unpaged))) + CLOSING)]);
}

export function hasSum(file: Buffer): boolean {
  const ending = file.toString("latin1", Math.max(0, file.length - ENDING_BYTES));
  return ending.startsWith(SUM_FIELD) && ending.endsWith(CLOSING);
}

/** Checks and parses all but the pages, or throws. `onDamage` gives the error for a page that turns out to be spoilt. */
export function fromPieces(file: Buffer, onDamage: () => Error): { json: unknown; pages: Page[] } {
  const body = file.subarray(0, -ENDING_BYTES);
  const check = (unpaged: Buffer) => {
    if (sumOf(unpaged) !== sumAt(file, body.length + SUM_FIELD.length)) throw new Error("its checksum is wrong");
  };
  // It is the last line, if it is there.
  const at = body.lastIndexOf(NEWLINE) - 1;
  if (body.toString("latin1", at, at + PAGES_FIELD.length) !== PAGES_FIELD) {
    check(body);
    const { sum: _, ...json } = JSON.parse(file.toString());
    return { json, pages: [] };
  }

  const extents: Extent[] = JSON.parse(body.toString("utf8", at + PAGES_FIELD.length));
  const [start, end] = [extents[0]?.[1], extents.at(-1)?.[2]];
  check(Buffer.concat([body.subarray(0, start), body.subarray(end)]));
  const rest = body.toString("utf8", end, at).replace(/^,/, "");
  const json = JSON.parse(`${body.toString("utf8", 0, start)}[${rest}}`);
  return { json, pages: extents.map((extent) => pageOf(body, extent, onDamage)) };
}

function pageOf(file: Buffer, [count, start, end, wholeSum, firstSum, lastSum]: Extent, onDamage: () => Error): Page {
  const lines = file.subarray(start, end);
  const checked = (bytes: Buffer, sum: number): Buffer => {
    if (sumOf(bytes) !== sum) throw onDamage();
    return bytes;
  };
  let whole: Buffer | undefined;
  let first: unknown;
  let last: unknown;
  const all = () => (whole ??= checked(lines, wholeSum));
  return {
    count,
    first: () => (first ??= JSON.parse(checked(firstIn(lines), firstSum).toString())),
    last: () => (last ??= JSON.parse(checked(lastIn(lines), lastSum).toString())),
    mentions: (json) => all().includes(json),
    read: () => JSON.parse(`[${all().toString("utf8", 1)}]`),
  };
}

const firstIn = (lines: Buffer) => lines.subarray(1, lines.indexOf(NEWLINE, 2) - 1);
const lastIn = (lines: Buffer) => lines.subarray(lines.lastIndexOf(NEWLINE));
