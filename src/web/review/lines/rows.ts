// How the lines of a hunk are laid out.
import type { Line } from "./patch.ts";

/** One line, or the old and the new side, of which either may be empty. */
export type Row = [Line] | [Line | undefined, Line | undefined];

/** The unit of drawing. More rows would make a frame late while the page scrolls. */
const BLOCK_ROWS = 50;

export function blocksOf(hunk: Line[], isSplit: boolean): Row[][] {
  const rows = isSplit ? sideBySide(hunk) : hunk.map((line): Row => [line]);
  const length = Math.ceil(rows.length / BLOCK_ROWS);
  return Array.from({ length }, (_, index) => rows.slice(index * BLOCK_ROWS, (index + 1) * BLOCK_ROWS));
}

/** Added lines stand beside the removed ones that they follow. */
export function sideBySide(hunk: Line[]): Row[] {
  const rows: Row[] = [];
  let nextNew = 0;
  for (const line of hunk) {
    if (line.sign === "-") rows.push([line, undefined]);
    else if (line.sign === " ") nextNew = rows.push([line, line]);
    else {
      rows[nextNew] = [rows[nextNew]?.[0], line];
      nextNew++;
    }
  }
  return rows;
}
