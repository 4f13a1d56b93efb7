import { readFileSync, writeSync } from "node:fs";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { OVERWRITE, READ, withPlainFile } from "../../system/files.ts";

/**
 * The `head` file holds the last `seq` that was synced, and the model's mark at that point.
 * It is what gives away a journal that has lost its end while `board.json` was lagging or lost too.
 */
export function readHead(path: string): { seq: number; mark: number; mtimeMs: number } | undefined {
  try {
    return withPlainFile(path, READ, (fd, { mtimeMs, size }) => {
      const text = size <= WIDTH + 1 ? readFileSync(fd, "utf8") : "";
      // A reader can catch the file between two values; the second copy shows that, and any damage too.
      const [, seq, mark] = /^(\d{15}) (\d{16}) \1 \2\n$/.exec(text) ?? [];
      return seq === undefined ? undefined : { seq: Number(seq), mark: Number(mark), mtimeMs };
    });
  } catch (error) {
    if (systemCodeOf(error) !== "ENOENT") noteFault(`reading ${path}`, error);
    return undefined;
  }
}

const WIDTH = 65;

/** In place and at a fixed width, because truncating or renaming makes ext4 flush the file. */
export function writeHead(path: string, seq: number, mark: number): void {
  const digits = `${String(seq).padStart(15, "0")} ${String(mark).padStart(16, "0")}`;
  withPlainFile(path, OVERWRITE, (fd) => writeSync(fd, `${digits} ${digits}\n`, 0));
}
