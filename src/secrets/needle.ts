// Finds one text in the bytes of our files, however we have spelled it there.

/** Bytes, one to a character (latin1), so that an index is an offset. */
export type Raw = string;
export type Range = [start: number, end: number];

/** In a shorter text, ordinary words would be erased with it. */
export const MIN_NEEDLE_CHARACTERS = 8;
/** The largest private keys have about 6,500. */
export const MAX_NEEDLE_CHARACTERS = 16_000;
/** Less of a text's start than this is too likely to be the start of something else. */
const MIN_CUT_BYTES = 6;
/** A host's output quotes a tool's, which quotes a file. The journal quotes all that once more. */
const MAX_ESCAPINGS = 4;

const SPACES = /[ \t\r\n]+/;
/** What white space has become: itself, an escape, the mark of a quoted line, or the seam between two events of a run. */
const GAP = /[ \t\r\n>]|\\{1,8}[nrt]|%20|%0[9AD]|("\}\n\{"type":"\w+","text":")/y;
const ELLIPSIS = rawOf("…");

export class Needle {
  /** Each as its words. */
  readonly #spellings: Raw[][];

  constructor(text: string) {
    const words = text.trim().split(SPACES);
    const spellings = [words, words.map((word) => encodeURIComponent(Buffer.from(word).toString()))];
    for (const first of [escaped, (word: string) => inAscii(escaped(word))]) {
      for (let times = 0, next = words.map(first); times < MAX_ESCAPINGS; times++, next = next.map(escaped))
        spellings.push(next);
    }
    const different = new Set(spellings.map((spelling) => rawOf(spelling.join(" "))));
    this.#spellings = [...different].map((spelling) => spelling.split(" "));
  }

  /** Where it is, in order, and where its start is that we have cut short with an ellipsis. */
  findIn(raw: Raw): Range[] {
    const ranges: Range[] = [];
    for (const words of this.#spellings) {
      const anchor = (words[0] ?? "").slice(0, MIN_CUT_BYTES);
      for (let at = raw.indexOf(anchor); at !== -1; at = raw.indexOf(anchor, at + 1))
        ranges.push(...matchAt(raw, at, words));
    }
    return joined(ranges);
  }
}

/** More than one range only across a seam, which has to stay. */
function matchAt(raw: Raw, start: number, words: Raw[]): Range[] {
  const ranges: Range[] = [];
  let [from, at] = [start, start];
  for (const [index, word] of words.entries()) {
    const wordBefore = at;
    while (index > 0 && (at === wordBefore || !raw.startsWith(word, at))) {
      GAP.lastIndex = at;
      const gap = GAP.exec(raw);
      if (!gap) break;
      if (gap[1]) [, from] = [ranges.push([from, at]), GAP.lastIndex];
      at = GAP.lastIndex;
    }
    const isApart = index === 0 || at > wordBefore;
    if (isApart && raw.startsWith(word, at)) {
      at += word.length;
      continue;
    }
    for (let same = 0; isApart && raw[at] === word[same] && !raw.startsWith(ELLIPSIS, at); same++) at++;
    return at - start >= MIN_CUT_BYTES && raw.startsWith(ELLIPSIS, at) ? [...ranges, [from, at]] : [];
  }
  return [...ranges, [from, at]];
}

function joined(ranges: Range[]): Range[] {
  const all: Range[] = [];
  for (const [start, end] of ranges.sort(([a], [b]) => a - b)) {
    const last = all.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) all.push([start, end]);
  }
  return all;
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** As Python writes JSON. */
function inAscii(json: string): string {
  return json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function rawOf(text: string): Raw {
  return Buffer.from(text).toString("latin1");
}
