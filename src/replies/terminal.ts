import { styleText } from "node:util";
import stringWidth from "string-width";
import wrap from "wrap-ansi";
import { printable } from "../base/text.ts";
import type { Cell, Table, Tone } from "./reply.ts";

const COLOURS = {
  quiet: "dim",
  good: "green",
  busy: "cyan",
  attention: "yellow",
  bad: "red",
} as const satisfies Record<Tone, string>;
const GAP = "  ";

/** A table for a person, no wider than the terminal. Lists are cut to a line a row; fields wrap. */
export function renderTable({ header, rows, onCut }: Table, columns: number): string[] {
  const all = (header ? [header, ...rows] : rows).map((row) =>
    row.map((cell) => printable(textOf(cell)).replace(/\s/g, " ")),
  );
  const widths = fitWidths(
    (all[0] ?? []).map((_, column) => all.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? "")), 1)),
    columns,
  );
  const pad = (text: string, width: number) => text + " ".repeat(Math.max(0, width - stringWidth(text)));

  if (!header) {
    const [labelWidth = 0, valueWidth = 1] = widths;
    return all.flatMap(([label = "", value = ""], row) =>
      wrap(value, valueWidth, { hard: true })
        .split("\n")
        .map(
          (line, index) =>
            styleText("bold", pad(index === 0 ? truncate(label, labelWidth) : "", labelWidth)) +
            GAP +
            paint(line, rows[row]?.[1]),
        ),
    );
  }
  const lines = all.map((texts, row) => {
    const cells = widths.map((width, column) => {
      const text = truncate(texts[column] ?? "", width);
      const padded = column === widths.length - 1 ? text : pad(text, width);
      return row === 0 ? styleText("bold", padded) : paint(padded, rows[row - 1]?.[column]);
    });
    return cells.join(GAP).trimEnd();
  });
  const isCut = (texts: string[]) => stringWidth(texts.at(-1) ?? "") > (widths.at(-1) ?? 0);
  const note = onCut?.(all.slice(1).flatMap((texts, row) => (isCut(texts) ? row : [])));
  return note ? [...lines, truncate(note, columns)] : lines;
}

/** Takes from the widest columns first, so that ids and states stay whole for as long as possible. */
function fitWidths(natural: number[], columns: number): number[] {
  const widths = natural.map((width) => Math.min(width, columns));
  const room = columns - GAP.length * (widths.length - 1);
  for (let excess = widths.reduce((sum, width) => sum + width, 0) - room; excess > 0; excess--) {
    const widest = Math.max(...widths);
    if (widest <= 2) break;
    widths[widths.indexOf(widest)] = widest - 1;
  }
  return widths;
}

/** cli-truncate would overshoot by a column when it cuts at a wide character. */
export function truncate(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let kept = "";
  let room = width - 1;
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    room -= stringWidth(segment);
    if (room < 0) break;
    kept += segment;
  }
  return `${kept}…`;
}

function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

function paint(text: string, cell: Cell | undefined): string {
  return typeof cell === "object" ? styleText(COLOURS[cell.tone], text) : text;
}
