import { movementBetween } from "./frames.ts";
import { type Cell, Row } from "./row.ts";
import type { Transcript } from "./transcript.ts";

export interface Size {
  columns: number;
  rows: number;
}

/** Programs find the corner of a terminal by moving to 999, which must not count as its size. */
export const LARGEST: Size = { columns: 998, rows: 300 };

/** A terminal's grid and cursor, without colours. Whatever leaves it goes to the transcript. */
export class Screen {
  x = 0;
  y = 0;
  columns = 0;
  wraps = true;
  #rows: Row[] = [];
  /** The rows that scroll: from `top` to before `end`. */
  #top = 0;
  #end = 0;
  /** The rows as they stood at the end of the last frame. */
  #frame: string[] = [];
  #isPainted = false;
  readonly #transcript: Transcript;

  constructor(size: Size, transcript: Transcript) {
    this.#transcript = transcript;
    this.reset(size);
  }

  get row(): Row {
    return this.#rows[this.y] as Row;
  }

  reset({ columns, rows }: Size = { columns: this.columns, rows: this.#rows.length }): void {
    this.clear();
    this.columns = columns;
    this.#rows = Array.from({ length: rows }, () => new Row());
    this.setRegion(0, rows);
  }

  put(cell: Cell, width = 1): void {
    if (this.x + width > this.columns && this.wraps) {
      this.row.isWrapped = true;
      this.x = 0;
      this.down();
    }
    this.x = Math.min(this.x, this.columns - width);
    this.row.put(this.x, cell, width);
    this.x += width;
    this.#isPainted = true;
  }

  moveTo(x: number, y: number): void {
    this.x = Math.max(0, Math.min(x, this.columns - 1));
    this.y = Math.max(0, Math.min(y, this.#rows.length - 1));
  }

  /** `script` does not record that a window was enlarged, but a program then goes where there was no room. */
  makeRoomFor(x: number, y: number): void {
    if (x >= this.columns && x < LARGEST.columns) this.columns = LARGEST.columns;
    if (y < this.#rows.length || y >= LARGEST.rows) return;
    if (this.#end === this.#rows.length) this.#end = y + 1;
    while (this.#rows.length <= y) this.#rows.push(new Row());
  }

  setRegion(top: number, end = this.#rows.length): void {
    this.makeRoomFor(0, end - 1);
    const last = Math.min(end, this.#rows.length);
    if (top < last) [this.#top, this.#end] = [top, last];
    this.moveTo(0, 0);
  }

  down(): void {
    if (this.y === this.#end - 1) this.scrollUp(1);
    else this.y = Math.min(this.y + 1, this.#rows.length - 1);
  }

  up(): void {
    if (this.y === this.#top) this.scrollDown(1);
    else this.y = Math.max(this.y - 1, 0);
  }

  scrollUp(amount: number): void {
    for (let left = Math.min(amount, this.#end - this.#top); left > 0; left--) {
      const row = this.#moveRow(this.#top, this.#end - 1);
      // Further down, it is for the comparison of frames to say what has left.
      if (this.#top > 0) continue;
      this.#keep(row);
      if (this.#frame.length === 0) continue;
      this.#frame.shift();
      this.#frame.splice(this.#end - 1, 0, "");
    }
  }

  scrollDown(amount: number, from = this.#top): void {
    for (let left = Math.min(amount, this.#end - from); left > 0; left--) this.#moveRow(this.#end - 1, from);
  }

  deleteRows(amount: number): void {
    for (let left = Math.min(amount, this.#end - this.y); left > 0; left--) this.#moveRow(this.y, this.#end - 1);
  }

  eraseRows(from: number, to?: number): void {
    for (const row of this.#rows.slice(from, to)) row.erase(0);
  }

  /** What was on the screen has been seen, so it is kept. */
  clear(): void {
    this.endFrame();
    for (const row of this.#rows) {
      this.#keep(row);
      row.erase(0);
    }
    this.#transcript.turnPage();
    this.#frame = [];
  }

  endFrame(): void {
    if (!this.#isPainted) return;
    const frame = this.#rows.map((row) => row.text);
    const { left = [], returned = [], isNewPage } = movementBetween(this.#frame, frame);
    for (const text of left) this.#transcript.add(text);
    this.#transcript.takeBack(returned);
    if (isNewPage) this.#transcript.turnPage();
    this.#frame = frame;
    this.#isPainted = false;
  }

  /** For a program that steps back over its own lines to replace them, as progress bars do: nothing leaves. */
  forgetFrame(): void {
    this.#frame = [];
  }

  #keep(row: Row): void {
    this.#transcript.add(row.isWrapped ? row.wholeText : row.text, row.isWrapped);
  }

  /** Takes a row out, and puts an empty one in elsewhere. */
  #moveRow(from: number, to: number): Row {
    const [row] = this.#rows.splice(from, 1);
    this.#rows.splice(to, 0, new Row());
    return row as Row;
  }
}
