import { randomUUID } from "node:crypto";
import { openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BridgeError, messageOf, systemCodeOf } from "../base/errors.ts";

/** A board of ordinary size fits into this, and so needs no temporary file. */
const MEMORY_BYTES = 4 * 1024 * 1024;

/** Text that may be too much to keep in memory. Its file has no name, so it goes with the process, however that ends. */
export class Spool {
  size = 0;
  readonly #unwritten = Buffer.allocUnsafeSlow(MEMORY_BYTES);
  #written = 0;
  #fd: number | undefined;

  add(text: string): void {
    const length = Buffer.byteLength(text);
    if (this.size - this.#written + length > MEMORY_BYTES) this.#write(this.#held());
    if (length > MEMORY_BYTES) this.#write(Buffer.from(text));
    else this.#unwritten.write(text, this.size - this.#written);
    this.size += length;
  }

  /** They hold only until the next `add`. */
  bytes(start: number, end: number): Buffer {
    if (this.#fd === undefined || start >= this.#written)
      return this.#unwritten.subarray(start - this.#written, end - this.#written);
    if (end > this.#written) this.#write(this.#held());
    const bytes = Buffer.allocUnsafe(end - start);
    return bytes.subarray(0, readSync(this.#fd, bytes, 0, bytes.length, start));
  }

  #held(): Buffer {
    return this.#unwritten.subarray(0, this.size - this.#written);
  }

  #write(bytes: Buffer): void {
    try {
      this.#fd ??= namelessFile();
      writeFileSync(this.#fd, bytes);
    } catch (error) {
      throw new BridgeError(
        "FAILED",
        `A temporary file cannot be written in ${tmpdir()} (${systemCodeOf(error) ?? messageOf(error)}). Nothing was stored.`,
        "Free some space there, or set TMPDIR to another folder, then repeat the command.",
      );
    }
    this.#written += bytes.length;
  }
}

function namelessFile(): number {
  const path = join(tmpdir(), `agentbridge-${randomUUID()}`);
  const fd = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return fd;
}
