import type { Range, Raw } from "../../secrets/needle.ts";

/** Whether a string may be overwritten. `fields` are those that it lies in, from the outside inwards. */
export type MayErase = (fields: string[], value: Raw) => boolean;

export interface Sorted {
  /** Widened to whole escapes and characters, so that the JSON stays valid. */
  erasable: Range[];
  /** For each of the others, the field that it is in, if it is in one. */
  kept: string[];
}

const PUNCTUATION = /["{}[\]\n]/g;
/** The first two alternatives are the halves of one character. */
const UNIT = /\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|[\xc0-\xff][\x80-\xbf]*/gi;

/** Sorts ranges of a JSON text, or of one such on each line. They must be in order. A field's name is never erasable. */
export function sortOut(json: Raw, ranges: Range[], mayErase: MayErase): Sorted {
  const sorted: Sorted = { erasable: [], kept: [] };
  let next = 0;
  for (const { start, end, fields } of valuesIn(json)) {
    if (next === ranges.length) break;
    const inside: Range[] = [];
    for (let range = ranges[next]; range && range[0] < end; range = ranges[++next]) {
      if (range[0] >= start && range[1] <= end) inside.push(range);
      else sorted.kept.push("");
    }
    if (inside.length === 0) continue;
    const path = fields.filter((field) => field !== undefined);
    const isErasable = mayErase(path, json.slice(start, end));
    for (const range of isErasable ? widened(json, [start, end], inside) : []) sorted.erasable.push(range);
    if (!isErasable) sorted.kept.push(path.at(-1) ?? "");
  }
  if (next < ranges.length) sorted.kept.push("");
  return sorted;
}

/** `fields` has an entry for each open bracket, which is undefined for a list. It changes as the reading goes on. */
function* valuesIn(json: Raw): Generator<{ start: number; end: number; fields: (string | undefined)[] }> {
  const fields: (string | undefined)[] = [];
  const marks = new RegExp(PUNCTUATION);
  for (let mark = marks.exec(json); mark; mark = marks.exec(json)) {
    if (mark[0] === "\n") fields.length = 0;
    else if ("{[".includes(mark[0])) fields.push(undefined);
    else if (mark[0] !== '"') fields.pop();
    else {
      const start = mark.index + 1;
      const end = endOfString(json, start);
      if (json[end + 1] === ":") fields[Math.max(fields.length - 1, 0)] = json.slice(start, end);
      else yield { start, end, fields };
      marks.lastIndex = json[end] === '"' ? end + 1 : end;
    }
  }
}

/** A line that is torn ends its string too. */
function endOfString(json: Raw, start: number): number {
  let at = start;
  while (at < json.length && json[at] !== '"' && json[at] !== "\n") at += json[at] === "\\" ? 2 : 1;
  return Math.min(at, json.length);
}

function widened(json: Raw, [start, end]: Range, ranges: Range[]): Range[] {
  const units = new Map<number, Range>();
  for (const { index, 0: unit } of json.slice(start, end).matchAll(UNIT)) {
    const from = start + index;
    for (let at = from + 1; at < from + unit.length; at++) units.set(at, [from, from + unit.length]);
  }
  return ranges.map(([from, to]) => [units.get(from)?.[0] ?? from, units.get(to)?.[1] ?? to]);
}
