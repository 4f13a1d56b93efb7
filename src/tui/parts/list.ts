import { bold, clip, type Line, lineWidth, padded, plain, type Span } from "./lines.ts";

/** What a row stands for, and a key acts on. */
export interface Target {
  /** A worktree has its task's id, or `spare`. */
  kind: "task" | "post" | "run" | "agent" | "worktree";
  id: string;
  /** Which need it stands for, as a task may have several. */
  cause?: string;
}

export interface Row {
  key: string;
  target?: Target;
  /** Called only for the rows that show. */
  cells(): Span[];
}

export interface Heading {
  heading: Line;
}

export interface Table {
  rows: (Row | Heading)[];
  /** The column that takes the width which the others leave. */
  main: number;
  /** The columns that give way to it in a narrow pane, in this order. */
  spare: number[];
  empty: string;
  /** It stays above the rows. */
  caption?: Line[];
}

const GAP = 2;
const MAX_CELL = 26;
const MIN_MAIN = 30;

export function isRow(row: Row | Heading | undefined): row is Row {
  return row !== undefined && "key" in row;
}

/** A table and the place in it. The selection is an item and not a position, so it moves with its item. */
export class List {
  table: Table = { rows: [], main: 0, spare: [], empty: "" };
  selected: Row | undefined;
  /** The selected item has left the list. Its neighbour is not selected instead, or a key meant for it would hit that. */
  hasLost = false;
  #index = 0;
  #top = 0;

  update(table: Table, { selectsFirst = true } = {}): void {
    this.table = table;
    const key = this.selected?.key;
    const index = key === undefined ? -1 : table.rows.findIndex((row) => isRow(row) && row.key === key);
    if (index >= 0) {
      this.#select(index);
      return;
    }
    this.hasLost = (this.hasLost || key !== undefined) && table.rows.length > 0;
    this.selected = undefined;
    if (selectsFirst && !this.hasLost) this.move(Number.NEGATIVE_INFINITY);
  }

  /** With nothing selected, a single step selects what is there now. */
  move(by: number): void {
    const { rows } = this.table;
    const step = this.selected || Math.abs(by) > 1 ? by : 0;
    const wanted = Math.max(0, Math.min(rows.length - 1, this.#index + step));
    // A heading always has a row below it.
    const index = isRow(rows[wanted]) ? wanted : step < 0 && wanted > 0 ? wanted - 1 : wanted + 1;
    this.#select(index);
  }

  /** Back to the top, with nothing selected. */
  reset(): void {
    this.selected = undefined;
    this.hasLost = false;
    this.#index = this.#top = 0;
  }

  #select(index: number): void {
    const row = this.table.rows[index];
    if (!isRow(row)) return;
    this.selected = row;
    this.hasLost = false;
    this.#index = index;
  }

  /** Scrolls as little as it takes to show the selection. */
  view(width: number, height: number): { lines: Line[]; note?: string } {
    const { rows } = this.table;
    if (this.selected) {
      const first = isRow(rows[this.#index - 1]) ? this.#index : this.#index - 1;
      this.#top = Math.max(Math.min(this.#top, first), this.#index - height + 1);
    }
    this.#top = Math.max(0, Math.min(this.#top, rows.length - height));
    const shown = rows.slice(this.#top, this.#top + height);
    const lines = tabulate({ ...this.table, rows: shown }, width - 2).map((line, index) => {
      if (!isRow(shown[index])) return line;
      if (shown[index] !== this.selected) return [plain("  "), ...line];
      return [bold("› ", "accent"), ...line.map((span) => ({ ...span, isBold: true }))];
    });
    const [above, below] = [rows.slice(0, this.#top), rows.slice(this.#top + height)].map(
      (hidden) => hidden.filter(isRow).length,
    );
    return { lines, note: [above ? `↑ ${above}` : [], below ? `↓ ${below}` : []].flat().join("  ") };
  }
}

export function tabulate({ rows, main, spare }: Table, width: number): Line[] {
  const cells = rows.map((row) => (isRow(row) ? row.cells() : []));
  const widths = Array.from({ length: Math.max(0, ...cells.map(({ length }) => length)) }, (_, column) =>
    Math.max(...cells.map((row) => lineWidth(clip(row.slice(column, column + 1), column === main ? width : MAX_CELL)))),
  );
  const left = () => widths.reduce((room, one, column) => (one && column !== main ? room - one - GAP : room), width);
  for (const column of spare) if (left() < Math.min(MIN_MAIN, widths[main] ?? 0)) widths[column] = 0;
  widths[main] = Math.max(1, left());
  return rows.map((row, index) => {
    if (!isRow(row)) return row.heading;
    const shown = (cells[index] ?? []).map((cell, column) => (widths[column] ? padded(cell, widths[column]) : []));
    return shown
      .filter(({ length }) => length > 0)
      .flatMap((cell, at) => (at ? [plain(" ".repeat(GAP)), ...cell] : cell));
  });
}
