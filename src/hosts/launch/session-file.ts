// Some hosts keep figures in a session's own file that their stream leaves out.

import { closeSync, openSync, readSync, statSync } from "node:fs";
import { noteUnlessMissing } from "../../base/faults.ts";
import { textAt } from "../common/host.ts";

/** Many times what a turn leaves in the file between two of its requests. */
const TAIL_BYTES = 1024 * 1024;

/** Empty if the file cannot be read. */
export function tailOf(file: string | undefined): string {
  if (!file) return "";
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return "";
    const buffer = Buffer.alloc(Math.min(stats.size, TAIL_BYTES));
    const handle = openSync(file, "r");
    try {
      return buffer.toString("utf8", 0, readSync(handle, buffer, 0, buffer.length, stats.size - buffer.length));
    } finally {
      closeSync(handle);
    }
  } catch (error) {
    noteUnlessMissing("reading a host's session file", error);
    return "";
  }
}

/** The JSON lines near its end that hold `mark` and have a `timestamp` from `since` on, oldest first. */
export function recordsSince(file: string | undefined, mark: string, since: Date): unknown[] {
  return tailOf(file)
    .split("\n")
    .filter((line) => line.includes(mark))
    .map(parsed)
    .filter((record) => new Date(textAt(record, "timestamp") ?? "") >= since);
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // The first line is cut off, and the last may be half written.
    return undefined;
  }
}
