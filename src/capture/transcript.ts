import { leftPart, withoutPictures } from "./frames.ts";

/** Longer lines come in pieces, so that a log without a newline has a tail too. */
const LINE_CHARACTERS = 2000;
/** How much of a page is held back, to see whether it is painted again. */
const HELD_CHARACTERS = 200_000;
/** That a page starts with the last line or two of another may be chance. */
const MIN_REPAINTED_LINES = 3;

/** The lines that have left the screen, in order. A page is what stood between two clearings of the screen. */
export class Transcript {
  readonly #emit: (line: string) => void;
  #earlier: string[] = [];
  #page: string[] = [];
  #pageCharacters = 0;
  #unfinished = "";

  constructor(emit: (line: string) => void) {
    this.#emit = emit;
  }

  add(text: string, isWrapped = false): void {
    const line = this.#unfinished + text;
    const goesOn = isWrapped && line.length < LINE_CHARACTERS;
    this.#unfinished = goesOn ? line : "";
    if (goesOn || (line === "" && !this.#page.at(-1))) return;
    this.#page.push(line.trimEnd());
    this.#pageCharacters += line.length + 1;
    if (this.#pageCharacters < HELD_CHARACTERS) return;
    this.#settleEarlier();
    for (const old of this.#page.splice(0, this.#page.length >> 1)) this.#emit(old);
    this.#pageCharacters /= 2;
  }

  /** For rows that are on the screen again, and would otherwise be there twice. */
  takeBack(rows: string[]): void {
    for (const text of rows.filter(Boolean).reverse()) {
      const last = this.#page.findLastIndex(Boolean);
      if (last < 0 || leftPart(this.#page[last] ?? "") !== leftPart(text)) return;
      this.#page.length = last;
    }
  }

  turnPage(): void {
    this.add("");
    if (this.#page.length === 0) return;
    this.#settleEarlier();
    [this.#earlier, this.#page, this.#pageCharacters] = [this.#page, [], 0];
  }

  end(): void {
    this.turnPage();
    this.#settleEarlier();
  }

  /** If this page repeats most of the end of the one before, it is a repaint, and only what it lacks of that is kept. */
  #settleEarlier(): void {
    if (this.#earlier.length === 0) return;
    const start = startOfRepaint(this.#earlier, this.#page);
    const end = this.#earlier.slice(start).filter(Boolean);
    const repeated = new Set(this.#page.map(withoutPictures));
    const own = end.filter((line) => !repeated.has(withoutPictures(line)));
    const isRepaint = own.length * 2 < end.length && (start === 0 || end.length >= MIN_REPAINTED_LINES);
    for (const line of isRepaint ? [...this.#earlier.slice(0, start), ...own] : this.#earlier) this.#emit(line);
    this.#earlier = [];
  }
}

/** A full-screen program does not paint again what it has pushed out, however like the rest that may be. */
function startOfRepaint(earlier: string[], page: string[]): number {
  // Only a line that was there once can tell the place.
  const places = new Map<string, number>();
  for (const [place, line] of earlier.entries()) places.set(line, line === "" || places.has(line) ? -1 : place);
  const anchor = page.findIndex((line) => (places.get(line) ?? -1) >= 0);
  let start = places.get(page[anchor] ?? "") ?? 0;
  for (let above = page.slice(0, anchor).filter(Boolean).length; above > 0 && start > 0; ) {
    if (earlier[--start] !== "") above--;
  }
  return Math.max(start, 0);
}
