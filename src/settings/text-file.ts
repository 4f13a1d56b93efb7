import { readFileSync, statSync } from "node:fs";
import { decodeText, type Refuse } from "../base/decode.ts";
import { messageOf } from "../base/errors.ts";

const MAX_BYTES = 1024 * 1024;

/** Reads a file that the user keeps by hand. Undefined if there is none. `pointer` is the setting that names it. */
export function readTextFile(path: string, pointer: string, refuse: Refuse): string | undefined {
  let bytes: Buffer | undefined;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isFile() && stats.size <= MAX_BYTES) bytes = readFileSync(path);
  } catch (error) {
    throw refuse(`cannot be read (${messageOf(error)})`, `Check its permissions, or set ${pointer}.`);
  }
  if (!bytes) throw refuse("is not a file of at most 1 MiB", `Point ${pointer} at one that is.`);
  return decodeText(bytes, refuse);
}
