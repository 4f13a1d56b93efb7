import { diffWordsWithSpace } from "diff";
import { CHANGED, MAX_LINE_CHARACTERS, type Marks } from "./marks.ts";
import type { Line } from "./patch.ts";
import { sideBySide } from "./rows.ts";

/** Lines that differ in more words, or share less of their text, were rewritten, and marks would only be noise. */
const MAX_EDITS = 60;
const LEAST_SHARED = 0.4;

export function markChangedWords(hunk: Line[], marks: Marks): void {
  for (const [before, after] of sideBySide(hunk))
    if (before && after && before !== after) compare(before, after, marks);
}

function compare(before: Line, after: Line, marks: Marks): void {
  const longest = Math.max(before.text.trim().length, after.text.trim().length);
  if (Math.max(before.text.length, after.text.length) > MAX_LINE_CHARACTERS) return;
  const parts = diffWordsWithSpace(before.text, after.text, { maxEditLength: MAX_EDITS }) ?? [];
  const shared = parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).join("");
  if (shared.trim().length < longest * LEAST_SHARED) return;
  let [inBefore, inAfter] = [before.offset, after.offset];
  for (const { added, removed, value } of parts) {
    const start = added ? inAfter : inBefore;
    const word = marks.subarray(start, start + value.length);
    if (added || removed) word.set(word.map((mark) => mark | CHANGED));
    if (!added) inBefore += value.length;
    if (!removed) inAfter += value.length;
  }
}
