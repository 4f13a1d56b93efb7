/** A user's text as the board keeps it. A long one stays in the journal, so that the board loads quickly. */
export type Text = string | LongText;

export interface LongText extends TextAddress {
  start: string;
}

/** Which event holds a text: the commit, where its line starts, and the event's index in it. */
interface TextAddress {
  seq: number;
  offset: number;
  event: number;
  /** Where in the event, if not in `body`. */
  path?: (string | number)[];
}

const INLINE_CHARACTERS = 512;
const START_CHARACTERS = 240;

export function keepText(body: string, address: TextAddress): Text {
  if (body.length <= INLINE_CHARACTERS) return body;
  // A slice would keep the whole body alive in memory; joining makes a copy.
  return { start: [...shorten(body, START_CHARACTERS)].join(""), ...address };
}

export function startOf(text: Text): string {
  return typeof text === "string" ? text : text.start;
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Spells out control characters, so that no text can drive a terminal or reorder a line. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " ").trim());
}

/** Someone else's words on one line, in quotes that they cannot close. */
export function quoted(text: string, length = Number.POSITIVE_INFINITY): string {
  return printable(JSON.stringify(shorten(text.replace(/\s+/g, " ").trim(), length)));
}

/** Someone else's words as a block. Every line is marked, so none can pass for ours. */
export function quotedBlock(text: string): string {
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => `> ${printable(line)}`)
    .join("\n");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function sizeText(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** Such as `a, b and 3 more`. */
export function firstFew<Item>(items: Item[], most: number, name: (item: Item) => string = String): string {
  const named = items.slice(0, most).map((item) => name(item));
  return named.join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** The number of the line that an offset is on. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** How many items a text list shows unless told otherwise. */
export const LIST_LENGTH = 20;
