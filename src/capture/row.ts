/** A character's code, or the text of what one code cannot hold. A wide character leaves the next cell empty. */
export type Cell = number | string;

const SPACE = 0x20;

/** One row of a screen. */
export class Row {
  /** The text ran over the right edge, and goes on in the next row. */
  isWrapped = false;
  #cells: Cell[] = [];
  /** A row of codes alone becomes text several times as fast, which a TUI asks for in every frame. */
  #hasStrings = false;
  #text: string | undefined = "";

  /** Without the spaces at its end. */
  get text(): string {
    this.#text ??= this.wholeText.trimEnd();
    return this.#text;
  }

  get wholeText(): string {
    if (!this.#hasStrings) return String.fromCharCode(...(this.#cells as number[]));
    return this.#cells.reduce<string>(
      (text, cell) => text + (typeof cell === "string" ? cell : String.fromCharCode(cell)),
      "",
    );
  }

  put(column: number, cell: Cell, width = 1): void {
    const cells = this.#reach(column);
    if (this.#hasStrings) {
      // Half of a wide character cannot stay.
      if (cells[column] === "") cells[column - 1] = SPACE;
      if (cells[column + width] === "") cells[column + width] = SPACE;
    }
    cells[column] = cell;
    if (width === 2) cells[column + 1] = "";
    if (width === 2 || typeof cell === "string") this.#hasStrings = true;
  }

  erase(from: number, to = Number.POSITIVE_INFINITY): void {
    if (to < this.#cells.length) {
      for (let column = from; column < to; column++) this.put(column, SPACE);
      return;
    }
    this.isWrapped = false;
    if (from < this.#cells.length) this.#reach(from).length = from;
    if (from === 0) this.#hasStrings = false;
  }

  /** Pushes the cells from `column` on to the right, or with a negative amount pulls those after it to the left. */
  shift(column: number, amount: number, width: number): void {
    const cells = this.#reach(column);
    if (amount < 0) cells.splice(column, -amount);
    else cells.splice(column, 0, ...Array<Cell>(Math.min(amount, width)).fill(SPACE));
    cells.length = Math.min(cells.length, width);
  }

  #reach(column: number): Cell[] {
    this.#text = undefined;
    while (this.#cells.length < column) this.#cells.push(SPACE);
    return this.#cells;
  }
}
