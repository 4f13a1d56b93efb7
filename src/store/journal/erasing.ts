// Lines that are being overwritten. Until one has its new checksum it looks damaged, so a file beside the journal says
// beforehand what is to become of it. That file holds places, and no text.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import type { Range } from "../../secrets/needle.ts";
import { READ, withPlainFile } from "../../system/files.ts";

/** It means nothing in JSON, YAML, Markdown or a glob. */
export const FILL = "X";
/** A line has its id within this many bytes. */
const OPENING_BYTES = 200;

export interface Erasure {
  /** Of the commit. */
  id: string;
  /** Where its line starts, and its length without the newline. */
  start: number;
  length: number;
  /** From the start of the line. */
  ranges: Range[];
}

export function planPrefix(journalPath: string): string {
  return `${journalPath}.erasing-`;
}

/** By the path of their files. There are some only while `redact` is at work, or after it was killed. */
export function plansFor(journalPath: string): Map<string, Erasure[]> {
  const plans = new Map<string, Erasure[]>();
  const [folder, prefix] = [dirname(journalPath), basename(planPrefix(journalPath))];
  for (const name of readdirSync(folder)) {
    if (!name.startsWith(prefix) || name.endsWith(".tmp")) continue;
    const path = join(folder, name);
    try {
      const plan: Erasure[] = JSON.parse(withPlainFile(path, READ, (fd) => readFileSync(fd, "utf8")));
      plans.set(path, plan.filter(isErasure));
    } catch (error) {
      // One that has gone meanwhile has been carried out.
      if (systemCodeOf(error) !== "ENOENT") noteFault(`reading ${path}`, error);
    }
  }
  return plans;
}

/** Whether the journal still has that line there, and has not been edited or replaced. */
export function isLineOf({ id, length }: Erasure, line: Buffer): boolean {
  return line.length === length && line.subarray(0, OPENING_BYTES).includes(`"id":${JSON.stringify(id)}`);
}

/** Changes the bytes in place. */
export function blank(bytes: Buffer, ranges: Range[]): Buffer {
  for (const [start, end] of ranges) bytes.fill(FILL, start, end);
  return bytes;
}

export function areRanges(ranges: unknown, length: number): ranges is Range[] {
  const isRange = (range: unknown) =>
    Array.isArray(range) &&
    range.length === 2 &&
    range.every(Number.isSafeInteger) &&
    range[0] >= 0 &&
    range[0] < range[1] &&
    range[1] <= length;
  return Array.isArray(ranges) && ranges.every(isRange);
}

function isErasure(value: Partial<Erasure> | null): boolean {
  const { start = -1, length = -1, ranges } = value ?? {};
  return [start, length].every((n) => Number.isSafeInteger(n) && n >= 0) && areRanges(ranges, length);
}
