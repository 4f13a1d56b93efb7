import { createReadStream, statSync } from "node:fs";
import { textDecoder } from "../base/decode.ts";
import { type BridgeError, isBridgeError, messageOf, systemCodeOf } from "../base/errors.ts";
import { badInput } from "../base/input.ts";
import { Spool } from "./spool.ts";

/** A recovery restates the whole board in one string, which V8 ends at 512 MB. */
export const MAX_IMPORT_BYTES = 384 * 1024 * 1024;
export const IMPORT_LIMIT = `${MAX_IMPORT_BYTES / 1024 / 1024} MiB`;
const CHUNK_BYTES = 64 * 1024;

export interface TextFile {
  name: string;
  text: string;
}

/** Our own copy of an input, as UTF-8. Only `text` brings all of it into memory. */
export class InputFile implements TextFile {
  readonly name: string;
  readonly size: number;
  readonly #spool: Spool;
  readonly #start: number;

  /** It is what the spool holds from `start` on. */
  constructor(name: string, spool: Spool, start: number) {
    this.name = name;
    this.size = spool.size - start;
    this.#spool = spool;
    this.#start = start;
  }

  get text(): string {
    return this.slice(0, this.size);
  }

  /** By bytes. */
  slice(start: number, end: number): string {
    return this.#bytes(start, end).toString();
  }

  *chunks(): Generator<{ start: number; bytes: Buffer }> {
    for (let start = 0; start < this.size; start += CHUNK_BYTES)
      yield { start, bytes: this.#bytes(start, start + CHUNK_BYTES) };
  }

  #bytes(start: number, end: number): Buffer {
    return this.#spool.bytes(this.#start + start, this.#start + Math.min(end, this.size));
  }
}

export type ReadFile = (path: string) => Promise<InputFile>;

/** Reads the files of one import, which share one limit. `-` is standard input. */
export function fileReader(): ReadFile {
  const spool = new Spool();
  let room = MAX_IMPORT_BYTES;
  return async (path) => {
    const name = path === "-" ? "Standard input" : path;
    const tooLarge = () =>
      badInput(`${name} takes the import over its limit of ${IMPORT_LIMIT}.`, "Import it in smaller parts.");
    const decode = textDecoder((problem, next) =>
      badInput(`${name} ${problem}.`, `Give a list or an export, not a database. ${next}`),
    );
    const start = spool.size;
    try {
      if (path !== "-" && statSync(path).size > room) throw tooLarge();
      // A pipe may hand over less than a byte-order mark, so a short chunk waits for the next.
      let short = Buffer.alloc(0);
      for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
        room -= chunk.length;
        if (room < 0) throw tooLarge();
        short = Buffer.concat([short, chunk]);
        if (short.length < CHUNK_BYTES) continue;
        spool.add(decode(short, { stream: true }));
        short = Buffer.alloc(0);
      }
      spool.add(decode(short));
    } catch (error) {
      throw isBridgeError(error) ? error : unreadable(name, error);
    }
    return new InputFile(name, spool, start);
  };
}

export function unreadable(name: string, error: unknown): BridgeError {
  return badInput(
    `${name} cannot be read (${systemCodeOf(error) ?? messageOf(error)}).`,
    "Check the path and its permissions.",
  );
}
