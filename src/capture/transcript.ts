import { leftPart } from "./frames.ts";

/** Longer lines come in pieces, so that a log without a newline has a tail too. */
const LINE_CHARACTERS = 2000;
/** How much of a page is held back, to see whether it is painted again. */
const HELD_CHARACTERS = 200_000;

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

  /** If this page repeats most of the one before, it is a repaint, and only what it lacks of that one is kept. */
  #settleEarlier(): void {
    if (this.#earlier.length === 0) return;
    const repeated = new Set(this.#page);
    const own = this.#earlier.filter((line) => line !== "" && !repeated.has(line));
    const isRepaint = own.length * 2 < this.#earlier.filter(Boolean).length;
    for (const line of isRepaint ? own : this.#earlier) this.#emit(line);
    this.#earlier = [];
  }
}
