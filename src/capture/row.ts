/** One row of a screen. A wide character fills a cell, and leaves the next one empty. */
export class Row {
  /** The text ran over the right edge, and goes on in the next row. */
  isWrapped = false;
  #cells: string[] = [];
  #text: string | undefined = "";

  /** Without the spaces at its end, unless it goes on. */
  get text(): string {
    this.#text ??= this.#cells.join("");
    return this.isWrapped ? this.#text : this.#text.trimEnd();
  }

  put(column: number, character: string, width = 1): void {
    const cells = this.#reach(column);
    // Half of a wide character cannot stay.
    if (cells[column] === "") cells[column - 1] = " ";
    if (cells[column + width] === "") cells[column + width] = " ";
    cells[column] = character;
    if (width === 2) cells[column + 1] = "";
  }

  erase(from: number, to = Number.POSITIVE_INFINITY): void {
    if (to < this.#cells.length) {
      for (let column = from; column < to; column++) this.put(column, " ");
      return;
    }
    this.isWrapped = false;
    if (from < this.#cells.length) this.#reach(from).length = from;
  }

  /** Pushes the cells from `column` on to the right, or with a negative amount pulls those after it to the left. */
  shift(column: number, amount: number, width: number): void {
    const cells = this.#reach(column);
    if (amount < 0) cells.splice(column, -amount);
    else cells.splice(column, 0, ...Array<string>(Math.min(amount, width)).fill(" "));
    cells.length = Math.min(cells.length, width);
  }

  #reach(column: number): string[] {
    this.#text = undefined;
    while (this.#cells.length < column) this.#cells.push(" ");
    return this.#cells;
  }
}
