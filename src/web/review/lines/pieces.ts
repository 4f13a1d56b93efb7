// A line of code as the stretches that look alike.
import { visible } from "../../../base/visible.ts";
import { CHANGED, COLOURS, type Marks } from "./marks.ts";

export interface Piece {
  text: string;
  /** Its classes. */
  look: string;
}

/** All that shows as nothing, or moves other text. A tab is left, and so are the joiners within an emoji. */
const UNSEEN =
  /(?!\t|(?<=\p{Extended_Pictographic})\ufe0f|(?<=\p{Extended_Pictographic}\ufe0f?|\p{Emoji_Modifier})\u200d(?=\p{Extended_Pictographic}))[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Most code has nothing else, and this is far quicker to find out. */
const PLAIN = /^[\t -~]*$/;

/** `marks` begin with the line's first character. */
export function piecesOf(text: string, marks?: Marks): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;
  function addUpTo(end: number): void {
    for (let at = start + 1; at <= end; at++) {
      if (at < end && (marks?.[at] === marks?.[start] || isSecondHalf(text.charCodeAt(at)))) continue;
      pieces.push({ text: text.slice(start, at), look: lookOf(marks?.[start] ?? 0) });
      start = at;
    }
  }
  for (const { 0: character, index } of text.matchAll(UNSEEN)) {
    addUpTo(index);
    pieces.push({ text: visible(character), look: "unseen" });
    start = index + character.length;
  }
  addUpTo(text.length);
  return pieces;
}

export function visibleCode(text: string): string {
  return PLAIN.test(text) ? text : text.replace(UNSEEN, visible);
}

function isSecondHalf(unit: number): boolean {
  return unit >= 0xdc00 && unit <= 0xdfff;
}

function lookOf(mark: number): string {
  const colour = COLOURS[mark & ~CHANGED];
  return [colour && `is-${colour}`, mark & CHANGED && "changed"].filter(Boolean).join(" ");
}
