// Overwrites parts of the journal's lines where they stand. No byte moves, so writers may go on appending, and the
// addresses of long texts stay true.

import {
  closeSync,
  constants,
  existsSync,
  fdatasyncSync,
  fsyncSync,
  openSync,
  readdirSync,
  rmSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { SYNCS_FOLDERS } from "../../platform/facts.ts";
import { isRunning } from "../../platform/process.ts";
import type { Range } from "../../secrets/needle.ts";
import { CREATE, openPlainFile, READ, replaceFile, uniqueId, withPlainFile } from "../../system/files.ts";
import { type Erasure, FILL, isLineOf, planPrefix, plansFor } from "../journal/erasing.ts";
import { readBytes } from "../journal/file-bytes.ts";
import type { Commit } from "../journal/format.ts";
import type { Journal } from "../journal/journal.ts";
import { checkLine, resum } from "../journal/line.ts";

export const READ_WRITE = constants.O_RDWR;
/** More than the field of the checksum takes up at the end of a line. */
const SUM_BYTES = 12;

interface RawLine {
  start: number;
  /** Without the newline. */
  bytes: Buffer;
  /** Absent if it cannot be read. */
  commit?: Commit<unknown>;
}

/** Every line from an offset on, whether it counts or not. */
export function* rawLines(journal: Journal<unknown>, from: number): Generator<RawLine> {
  if (journal.stat().size === 0) return;
  const { fd } = openPlainFile(journal.path, READ);
  try {
    for (const lines of journal.read(from)) {
      const base = lines[0]?.start ?? 0;
      const chunk = readBytes(fd, base, (lines.at(-1)?.end ?? base) - base);
      for (const [index, { start, end, commit }] of lines.entries()) {
        // Where a newline is spoilt, an unreadable line holds a readable one.
        const last = Math.min(end, lines[index + 1]?.start ?? end) - 1;
        yield { start, commit, bytes: chunk.subarray(start - base, last - base) };
      }
    }
  } finally {
    closeSync(fd);
  }
}

/** Readers see each line whole at every moment, whenever this is killed. */
export function overwriteLines(journal: Journal<unknown>, erasures: Erasure[]): void {
  if (erasures.length === 0) return;
  const path = `${planPrefix(journal.path)}${process.pid}-${uniqueId()}`;
  replaceFile(path, (temporary) =>
    withPlainFile(temporary, CREATE, (fd) => {
      writeFileSync(fd, JSON.stringify(erasures));
      fsyncSync(fd);
    }),
  );
  syncFolderOf(path);
  carryOut(journal, erasures);
  rmSync(path, { force: true });
}

/** Finishes what others have begun. Doing a part twice does no harm. */
export function finishPlans(journal: Journal<unknown>): void {
  if (journal.stat().size === 0) return;
  for (const [path, erasures] of plansFor(journal.path)) {
    carryOut(journal, erasures);
    // One that is only paused may yet write a checksum that is out of date, and needs its file until it has seen that.
    const pid = Number.parseInt(path.slice(planPrefix(journal.path).length), 10);
    if (!(pid > 0 && isRunning(pid))) rmSync(path, { force: true });
  }
}

export function fill(fd: number, base: number, ranges: Range[]): void {
  for (const [start, end] of ranges) writeAt(fd, base + start, Buffer.alloc(end - start, FILL));
}

function carryOut(journal: Journal<unknown>, erasures: Erasure[]): void {
  const unsummed: Buffer[] = [];
  withPlainFile(journal.path, READ_WRITE, (fd, { size }) => {
    for (const erasure of erasures) {
      const { start, length, ranges } = erasure;
      const read = () => readBytes(fd, start, length);
      if (start + length > size || !isLineOf(erasure, read())) continue;
      fill(fd, start, ranges);
      // It is read again each time, since another text may be being erased from the same line.
      let line = read();
      for (; checkLine(line) === "wrong"; line = read())
        writeAt(fd, start + length - SUM_BYTES, resum(line).subarray(-SUM_BYTES));
      if (checkLine(line) === "none") unsummed.push(line);
    }
    fdatasyncSync(fd);
  });
  if (unsummed.length === 0) return;
  const { oldSums } = journal;
  // A writer that is paused would put a list in place that knows these lines only as they were.
  const folder = dirname(oldSums.path);
  for (const name of readdirSync(folder))
    if (name.startsWith(`${basename(oldSums.path)}.`)) rmSync(join(folder, name), { force: true });
  oldSums.allow(unsummed);
  oldSums.prune();
  if (existsSync(oldSums.path)) withPlainFile(oldSums.path, READ_WRITE, (fd) => fsyncSync(fd));
  syncFolderOf(oldSums.path);
}

function writeAt(fd: number, position: number, bytes: Buffer): void {
  for (let done = 0; done < bytes.length; )
    done += writeSync(fd, bytes.subarray(done), 0, bytes.length - done, position + done);
}

function syncFolderOf(path: string): void {
  if (!SYNCS_FOLDERS) return;
  const folder = openSync(dirname(path), READ);
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
