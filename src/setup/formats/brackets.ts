import { indentAt, insertAt, lineEnd, lineStart, type Span, splice, startsLine, withEndingsOf } from "./lines.ts";

/** A list or table in brackets, its items separated by commas. JSON, TOML and YAML all have them. */
export interface Brackets extends Span {
  items: Span[];
  /** Matches one comment. */
  comment: RegExp;
}

/** `render` gets the indentation if the item has a line of its own. `step` makes an empty list take several lines. */
export function addItem(text: string, list: Brackets, render: (indent?: string) => string, step?: string): string {
  const last = list.items.at(-1);
  const close = list.end - 1;
  if (!last) {
    if (step === undefined) return insertAt(text, list.start + 1, render());
    const outer = indentAt(text, list.start);
    const inside = text.slice(list.start + 1, close);
    const lines = `\n${outer}${step}${render(outer + step)}${inside.includes("\n") ? "" : `\n${outer}`}`;
    const offset = inside.includes("\n") ? endOfLastLine(text, close) : close;
    return insertAt(text, offset, withEndingsOf(text, lines));
  }
  const comma = commaAfter(text, last, list);
  const hasOwnLine = startsLine(text, last.start);
  const indent = indentAt(text, last.start);
  const item = hasOwnLine ? withEndingsOf(text, `\n${indent}${render(indent)}`) : ` ${render()}`;
  const tail = comma === undefined ? last.end : comma + 1;
  // A comment at the end of the line stays with the item that it is about.
  const rest = text.slice(tail, Math.min(close, lineEnd(text, tail)));
  const isLineDone = lineEnd(text, tail) < close && rest.replace(list.comment, "").trim() === "";
  const offset = hasOwnLine && isLineDone ? lineEnd(text, tail) : tail;
  return comma === undefined
    ? insertAt(insertAt(text, offset, item), last.end, ",")
    : insertAt(text, offset, `${item},`);
}

export function removeItem(text: string, list: Brackets, index: number): string {
  const item = list.items[index];
  if (!item) return text;
  const comma = commaAfter(text, item, list);
  const previous = list.items[index - 1];
  const commaBefore = comma === undefined && previous ? commaAfter(text, previous, list) : undefined;
  let rest = comma === undefined ? text : splice(text, { start: comma, end: comma + 1 });
  rest = splice(rest, withSpace(rest, item, commaBefore));
  if (commaBefore !== undefined) return splice(rest, { start: commaBefore, end: commaBefore + 1 });
  const inside = { start: list.start + 1, end: list.end - 1 - (text.length - rest.length) };
  return rest.slice(inside.start, inside.end).trim() === "" ? splice(rest, inside) : rest;
}

/** The item and the space that sets it off. A line break stays if a comment needs it. */
function withSpace(text: string, { start, end }: Span, commaBefore: number | undefined): Span {
  if (!startsLine(text, start)) {
    if (text[start - 1] === " ") return { start: start - 1, end };
    return { start, end: text[end] === " " ? end + 1 : end };
  }
  const above = endOfLastLine(text, start);
  const isAlone = text.slice(end, lineEnd(text, end)).trim() === "";
  return { start: isAlone || commaBefore === above - 1 ? above : start, end };
}

function endOfLastLine(text: string, offset: number): number {
  return lineEnd(text, lineStart(text, offset) - 1);
}

function commaAfter(text: string, item: Span, { comment }: Brackets): number | undefined {
  const gap = new RegExp(`(?:\\s|${comment.source})*`, "y");
  gap.lastIndex = item.end;
  gap.test(text);
  return text[gap.lastIndex] === "," ? gap.lastIndex : undefined;
}
