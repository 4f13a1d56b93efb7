import { closeSync, fdatasyncSync, fsyncSync, lstatSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { SYNCS_FOLDERS } from "../../platform/facts.ts";
import { APPEND, block, openPlainFile, READ, withPlainFile } from "../../system/files.ts";
import { blank, isLineOf, plansFor } from "./erasing.ts";
import { readBytes } from "./file-bytes.ts";
import { type Commit, FORMAT, type Position, refuseNewerFormat, UNSUMMED_FORMAT } from "./format.ts";
import { checkLine, lineOf, parseSummed, resum } from "./line.ts";
import { OldSums } from "./old-sums.ts";

/** A whole line of the journal. `commit` is absent if it cannot be read. */
export interface Line<Event> {
  commit?: Commit<Event>;
  start: number;
  end: number;
  /** Of a line without a checksum: it is of a later format, or it is of format 1 and its `v` is damaged. */
  doubtfulFormat?: number;
  /** Of a commit whose line has no checksum: that line. */
  unsummed?: Buffer;
  /** Of a line that cannot be read: its bytes, which nothing vouches for. */
  remains?: Buffer;
}

const CHUNK_BYTES = 256 * 1024;
const SHORT_LINE_BYTES = 2048;
const NEWLINE = 10;
const CLOSING_BRACE = 125;
const LINE_END = Buffer.from("\n");
const OPENING = '{"v":';
/** How long a busy machine may hold a writer up in the middle of its append. */
const LONGEST_APPEND_MS = 250;

/** The append-only file. It hands over every line; `Chain` says which ones count. */
export class Journal<Event> {
  readonly path: string;
  readonly oldSums: OldSums;
  readonly #readCommit: (commit: Commit<unknown>) => boolean;

  constructor(path: string, readCommit: (commit: Commit<unknown>) => boolean) {
    this.path = path;
    this.#readCommit = readCommit;
    this.oldSums = new OldSums(path, {
      reaches: (position) => this.holds(position) || this.#goesOnFrom(position),
      unsummed: (from) => this.#unsummed(from),
    });
  }

  /** The same file, with nothing taken out of its commits, for copying them byte for byte. */
  asWritten(): Journal<Event> {
    return new Journal(this.path, (commit) => this.#readCommit(structuredClone(commit)));
  }

  async append(commit: Commit<Event>): Promise<void> {
    this.#write([lineOf(commit)]);
  }

  /** For lines that have won their places elsewhere, and so must not be glued to a torn one. */
  appendWhole(lines: Buffer[]): void {
    const file = this.#open();
    const isTorn = file && file.stats.size > 0 && readBytes(file.fd, file.stats.size - 1, 1)[0] !== NEWLINE;
    if (file) closeSync(file.fd);
    this.#write(isTorn ? [Buffer.alloc(0), ...lines] : lines);
  }

  /** One write in append mode, which a local file system never interleaves with another. */
  #write(lines: Buffer[]): void {
    const bytes = Buffer.concat(lines.flatMap((line) => [line, LINE_END]));
    withPlainFile(this.path, APPEND, (fd) => {
      // The rest is not sent after it: another writer's line may be there by now. Readers skip the torn piece.
      if (writeSync(fd, bytes) < bytes.length) throw Object.assign(new Error("short write"), { code: "ENOSPC" });
    });
  }

  async sync({ isNew }: { isNew: boolean }): Promise<void> {
    withPlainFile(this.path, APPEND, (fd) => fdatasyncSync(fd));
    // A new file survives a power cut only once its folder does.
    if (!isNew || !SYNCS_FOLDERS) return;
    const folder = openSync(dirname(this.path), READ);
    try {
      fsyncSync(folder);
    } finally {
      closeSync(folder);
    }
  }

  /** The lines from a byte offset on, in batches. A last line with no newline is still being written, or is torn. */
  *read(from: number): Generator<Line<Event>[]> {
    const file = this.#open();
    if (!file) return;
    try {
      let start = from;
      let chunkBytes = CHUNK_BYTES;
      while (start < file.stats.size) {
        const chunk = readBytes(file.fd, start, Math.min(chunkBytes, file.stats.size - start));
        const whole = chunk.lastIndexOf(NEWLINE) + 1;
        if (whole === 0 && chunk.length < chunkBytes) return;
        if (whole === 0) chunkBytes *= 4;
        else yield this.#split(chunk, start);
        start += whole;
      }
    } finally {
      closeSync(file.fd);
    }
  }

  /** Hands over the commit whose line starts at each offset, if one does, and parses nothing in between. */
  readAt(offsets: Iterable<number>, take: (offset: number, commit: Commit<Event> | undefined) => void): void {
    const file = this.#open();
    try {
      for (const offset of offsets) take(offset, file && this.#lineOf(lineAt(file.fd, offset), offset).commit);
    } finally {
      if (file) closeSync(file.fd);
    }
  }

  /** Whether that commit's line is still where it was. */
  holds({ seq, id, start, offset, since }: Position): boolean {
    if (seq === 0) return true;
    const file = this.#open();
    if (!file) return false;
    try {
      const opening = `${OPENING}${since === undefined ? UNSUMMED_FORMAT : FORMAT},"seq":${seq},"id":${JSON.stringify(id)}`;
      if (offset <= start || readBytes(file.fd, start, opening.length).toString() !== opening) return false;
      return readBytes(file.fd, offset - 1, 1)[0] === NEWLINE;
    } finally {
      closeSync(file.fd);
    }
  }

  stat(): { size: number; mtimeMs: number } {
    return lstatSync(this.path, { throwIfNoEntry: false }) ?? { size: 0, mtimeMs: 0 };
  }

  /** An append changes the file's time before its size, and looks like an edit in between. This waits that out. */
  isGrowing({ size, mtimeMs }: { size: number; mtimeMs: number }): boolean {
    const left = LONGEST_APPEND_MS - Math.abs(Date.now() - mtimeMs);
    for (let waited = 0, pause = 1; this.stat().size === size; waited += pause, pause *= 2) {
      if (waited >= left) return false;
      block(Math.min(pause, left - waited));
    }
    return true;
  }

  #open(): ReturnType<typeof openPlainFile> | undefined {
    try {
      return openPlainFile(this.path, READ);
    } catch (error) {
      if (systemCodeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  #goesOnFrom({ id, offset }: Position): boolean {
    const file = this.#open();
    if (!file) return false;
    try {
      return readBytes(file.fd, offset, SHORT_LINE_BYTES).includes(`"prev":${JSON.stringify(id)}`);
    } finally {
      closeSync(file.fd);
    }
  }

  *#unsummed(from: number): Generator<{ line: Buffer; position: Position }> {
    for (const lines of this.read(from)) {
      for (const { commit, unsummed, start, end } of lines) {
        if (commit && unsummed)
          yield { line: unsummed, position: { seq: commit.seq, id: commit.id, start, offset: end } };
      }
    }
  }

  #split(chunk: Buffer, base: number): Line<Event>[] {
    const lines: Line<Event>[] = [];
    for (let from = 0, to = chunk.indexOf(NEWLINE); to !== -1; from = to + 1, to = chunk.indexOf(NEWLINE, from)) {
      const bytes = chunk.subarray(from, to);
      const line = this.#lineOf(bytes, base + from);
      lines.push(line);
      const second = line.commit ? undefined : this.#afterSpoiltNewline(bytes, line.start);
      if (second) lines.push(second);
    }
    return lines;
  }

  /** Two whole lines with one byte between them. A line that is glued to a torn one has no such byte, and has lost. */
  #afterSpoiltNewline(bytes: Buffer, start: number): Line<Event> | undefined {
    for (let at = bytes.indexOf(OPENING, 2); at !== -1; at = bytes.indexOf(OPENING, at + 1)) {
      if (bytes[at - 2] !== CLOSING_BRACE || bytes.indexOf(',"seq":', at) !== at + OPENING.length + 1) continue;
      return this.#lineOf(bytes.subarray(0, at - 1), start).commit && this.#lineOf(bytes.subarray(at), start + at);
    }
    return undefined;
  }

  /** A line from outside the file: a note, or a message of the team. */
  parse(bytes: Buffer): Commit<Event> | undefined {
    const { commit, doubtfulFormat } = this.#decode(bytes, 0);
    refuseNewerFormat(doubtfulFormat, this.path);
    return commit;
  }

  #lineOf(bytes: Buffer, start: number): Line<Event> {
    const line = this.#checked(bytes, start);
    if (line.commit || bytes.length === 0) return line;
    const again = this.#secondLook(bytes, start, line);
    return again.commit ? again : { ...again, remains: bytes };
  }

  /** A text may have been being erased from it as it was read. That is either still planned, or done by now. */
  #secondLook(seen: Buffer, start: number, unreadable: Line<Event>): Line<Event> {
    const planned = [...plansFor(this.path).values()].flat().filter((erasure) => erasure.start === start);
    const bytes = withPlainFile(this.path, READ, (fd) => readBytes(fd, start, seen.length));
    const ranges = planned.flatMap((erasure) => (isLineOf(erasure, bytes) ? erasure.ranges : []));
    if (ranges.length > 0) return this.#decode(resum(blank(bytes, ranges)), start);
    return bytes.length === seen.length ? this.#checked(bytes, start) : unreadable;
  }

  #checked(bytes: Buffer, start: number): Line<Event> {
    const line = this.#decode(bytes, start);
    return line.unsummed && this.oldSums.contradicts(bytes, start) ? { start, end: line.end } : line;
  }

  #decode(bytes: Buffer, start: number): Line<Event> {
    const end = start + bytes.length + 1;
    const sum = checkLine(bytes);
    // Before anything in it is believed, its format included.
    if (sum === "wrong") return { start, end };
    let json: Partial<Commit<unknown>> | null;
    try {
      json = (sum === "right" ? parseSummed(bytes) : JSON.parse(bytes.toString())) as typeof json;
    } catch {
      // A torn line is normal, and `Chain` notices a commit that is missing.
      return { start, end };
    }
    const v = json?.v;
    const commit = json && this.#isCommit(json) ? json : undefined;
    if (sum === "none" && commit && /^\d$/.test(`${v}`) && v !== UNSUMMED_FORMAT)
      return { start, end, doubtfulFormat: v };
    refuseNewerFormat(v, this.path);
    if (sum === "right") return { start, end, commit: v === FORMAT || v === UNSUMMED_FORMAT ? commit : undefined };
    return v === UNSUMMED_FORMAT && commit ? { start, end, commit, unsummed: bytes } : { start, end };
  }

  #isCommit(commit: Partial<Commit<unknown>>): commit is Commit<Event> {
    return (
      typeof commit.v === "number" &&
      Number.isSafeInteger(commit.seq) &&
      typeof commit.id === "string" &&
      typeof commit.at === "string" &&
      !Number.isNaN(Date.parse(commit.at)) &&
      typeof (commit.prev ?? "") === "string" &&
      Number.isSafeInteger(commit.asOf ?? 0) &&
      typeof (commit.elsewhere?.at ?? "") === "string" &&
      typeof (commit.elsewhere?.machine ?? "") === "string" &&
      Array.isArray(commit.erased ?? []) &&
      Array.isArray(commit.events) &&
      this.#readCommit(commit as Commit<unknown>)
    );
  }
}

function lineAt(fd: number, offset: number): Buffer {
  for (let bytes = SHORT_LINE_BYTES; ; bytes *= 8) {
    const chunk = readBytes(fd, offset, bytes);
    const end = chunk.indexOf(NEWLINE);
    if (end !== -1 || chunk.length < bytes) return chunk.subarray(0, Math.max(end, 0));
  }
}
