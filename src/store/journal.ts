import { closeSync, fdatasyncSync, fsyncSync, lstatSync, openSync, readSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { systemCodeOf } from "../board/errors.ts";
import { APPEND, openPlainFile, READ, withPlainFile } from "./files.ts";
import { type Commit, FORMAT, type Position, refuseNewerFormat } from "./format.ts";

/** A whole line of the journal. `commit` is absent if it cannot be read. */
export interface Line<Event> {
  commit?: Commit<Event>;
  start: number;
  end: number;
}

const CHUNK_BYTES = 256 * 1024;
const SHORT_LINE_BYTES = 2048;
const NEWLINE = 10;

/** The append-only file. It hands over every line; `Chain` says which ones count. */
export class Journal<Event> {
  readonly path: string;
  readonly #isEvent: (value: unknown) => boolean;

  constructor(path: string, isEvent: (value: unknown) => value is Event) {
    this.path = path;
    this.#isEvent = isEvent;
  }

  async append(commit: Commit<Event>): Promise<void> {
    this.#write(lineOf(commit));
  }

  /** For lines that have won their places elsewhere, and so must not be glued to a torn one. */
  appendWhole(lines: string[]): void {
    const file = this.#open();
    const isTorn = file && file.stats.size > 0 && readBytes(file.fd, file.stats.size - 1, 1)[0] !== NEWLINE;
    if (file) closeSync(file.fd);
    this.#write((isTorn ? "\n" : "") + lines.join("\n"));
  }

  /** One write in append mode, which a local file system never interleaves with another. */
  #write(text: string): void {
    const line = Buffer.from(`${text}\n`);
    withPlainFile(this.path, APPEND, (fd) => {
      // The rest is not sent after it: another writer's line may be there by now. Readers skip the torn piece.
      if (writeSync(fd, line) < line.length) throw Object.assign(new Error("short write"), { code: "ENOSPC" });
    });
  }

  async sync({ isNew }: { isNew: boolean }): Promise<void> {
    withPlainFile(this.path, APPEND, (fd) => fdatasyncSync(fd));
    // A new file survives a power cut only once its folder does. Windows cannot sync a folder, and need not.
    if (!isNew || process.platform === "win32") return;
    const folder = openSync(dirname(this.path), READ);
    try {
      fsyncSync(folder);
    } finally {
      closeSync(folder);
    }
  }

  /** The lines from a byte offset on, in batches. A last line with no newline is still being written, or is torn. */
  async *read(from: number): AsyncGenerator<Line<Event>[]> {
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
      for (const offset of offsets) take(offset, file && this.parse(lineAt(file.fd, offset)));
    } finally {
      if (file) closeSync(file.fd);
    }
  }

  /** Whether that commit's line is still where it was. */
  holds({ seq, id, start, offset }: Position): boolean {
    if (seq === 0) return true;
    const file = this.#open();
    if (!file) return false;
    try {
      const opening = `{"v":${FORMAT},"seq":${seq},"id":${JSON.stringify(id)}`;
      if (offset <= start || readBytes(file.fd, start, opening.length).toString() !== opening) return false;
      return readBytes(file.fd, offset - 1, 1)[0] === NEWLINE;
    } finally {
      closeSync(file.fd);
    }
  }

  stat(): { size: number; mtimeMs: number } {
    return lstatSync(this.path, { throwIfNoEntry: false }) ?? { size: 0, mtimeMs: 0 };
  }

  #open(): ReturnType<typeof openPlainFile> | undefined {
    try {
      return openPlainFile(this.path, READ);
    } catch (error) {
      if (systemCodeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  #split(chunk: Buffer, base: number): Line<Event>[] {
    const lines: Line<Event>[] = [];
    for (let from = 0, to = chunk.indexOf(NEWLINE); to !== -1; from = to + 1, to = chunk.indexOf(NEWLINE, from)) {
      lines.push({ commit: this.parse(chunk.toString("utf8", from, to)), start: base + from, end: base + to + 1 });
    }
    return lines;
  }

  parse(line: string): Commit<Event> | undefined {
    let commit: Partial<Commit<unknown>> | null;
    try {
      commit = JSON.parse(line);
    } catch {
      return undefined;
    }
    refuseNewerFormat(commit?.v, this.path);
    const isWhole =
      commit?.v === FORMAT &&
      Number.isSafeInteger(commit.seq) &&
      typeof commit.id === "string" &&
      typeof commit.at === "string" &&
      !Number.isNaN(Date.parse(commit.at)) &&
      typeof commit.actor?.name === "string" &&
      typeof (commit.actor.session ?? "") === "string" &&
      typeof (commit.elsewhere?.machine ?? "") === "string" &&
      Array.isArray(commit.events) &&
      commit.events.every(this.#isEvent);
    return isWhole ? (commit as Commit<Event>) : undefined;
  }
}

export function lineOf({ v, seq, id, ...rest }: Commit<unknown>): string {
  return JSON.stringify({ v, seq, id, ...rest });
}

function lineAt(fd: number, offset: number): string {
  for (let bytes = SHORT_LINE_BYTES; ; bytes *= 8) {
    const chunk = readBytes(fd, offset, bytes);
    const end = chunk.indexOf(NEWLINE);
    if (end !== -1 || chunk.length < bytes) return chunk.toString("utf8", 0, Math.max(end, 0));
  }
}

function readBytes(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
}
