// Which line of a diff a comment stands under.
import type { Shape } from "../../results/named.ts";
import type { ChangedFile, Line } from "./lines/patch.ts";

type Entry = Shape<"Task">["thread"][number];
export type Remark = Entry & Required<Pick<Entry, "line">>;

export interface Place {
  side: "old" | "new";
  number: number;
}

/** Only a removed line goes by its old number. */
export function placeOf(line: Line): Place {
  return line.new === undefined ? { side: "old", number: line.old ?? 0 } : { side: "new", number: line.new };
}

export function placeText({ side, number }: Pick<Remark["line"], "number"> & { side?: Place["side"] }): string {
  return `${side === "old" ? "old line" : "line"} ${number}`;
}

/** The comments on lines that had been made by the end of a round. */
export function remarksOf({ thread }: Shape<"Task">, round: number): Remark[] {
  return thread.filter((entry): entry is Remark => entry.line !== undefined && (entry.line.round ?? 0) <= round);
}

export function isAbout({ path, from }: ChangedFile, { line }: Remark): boolean {
  return line.path === path || line.path === from;
}

/** Later rounds move lines, so it goes by the code that was quoted. Undefined if that is gone, or is there twice. */
export function lineOf({ line: { code, number, side } }: Remark, { hunks }: ChangedFile): Line | undefined {
  const same = hunks.flat().filter(({ text }) => text.trim() === code);
  const numbered = same.find((line) => line[side ?? "new"] === number) ?? same.find((line) => line.old === number);
  return numbered ?? (same.length === 1 && /\w/.test(code) ? same[0] : undefined);
}
