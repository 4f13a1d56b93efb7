// The log of faults, in the data folder: one JSON object a line.
import { existsSync, readFileSync, renameSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { APPEND, ensurePlainFolder, isPlainFolder, READ, withPlainFile } from "../system/files.ts";

/** A file that has reached this size takes the place of the older one, so the log is at most twice as large. */
const ROTATE_AT_BYTES = 128 * 1024;

export interface LogEntry {
  at: string;
  /** The command, such as `courier` or `hook`. */
  who: string;
  doing: string;
  message: string;
  stack?: string[];
}

export function logPath(dataFolder: string): string {
  return join(dataFolder, "log", "faults.jsonl");
}

function olderPath(dataFolder: string): string {
  return join(dataFolder, "log", "faults.old.jsonl");
}

export function appendEntry(dataFolder: string, entry: LogEntry): void {
  const path = logPath(dataFolder);
  ensurePlainFolder(dirname(path));
  const size = withPlainFile(path, APPEND, (fd, stats) => stats.size + writeSync(fd, `${JSON.stringify(entry)}\n`));
  if (size >= ROTATE_AT_BYTES) renameSync(path, olderPath(dataFolder));
}

/** Oldest first. Agents can write the log too, so whatever is no entry is left out. */
export function readEntries(dataFolder: string): LogEntry[] {
  if (!isPlainFolder(dirname(logPath(dataFolder)))) return [];
  return [olderPath(dataFolder), logPath(dataFolder)].filter(existsSync).flatMap((path) => {
    const text = withPlainFile(path, READ, (fd, { size }) =>
      size > 2 * ROTATE_AT_BYTES ? "" : readFileSync(fd, "utf8"),
    );
    return text.split("\n").flatMap(entryIn);
  });
}

function entryIn(line: string): LogEntry[] {
  try {
    const { at, who, doing, message } = JSON.parse(line);
    return [at, who, doing, message].every((field) => typeof field === "string") ? [{ at, who, doing, message }] : [];
  } catch {
    // A full disk tears lines.
    return [];
  }
}
