import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { decodeText, mostBytesOnDisk } from "../base/decode.ts";
import { messageOf, systemCodeOf } from "../base/errors.ts";
import { badInput, checkText, MAX_TEXT_BYTES, textTooLong } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import type { Io } from "./io.ts";

const MAX_FILE_BYTES = mostBytesOnDisk(MAX_TEXT_BYTES);

/** The text of `--NAME-file`. */
export async function readTextFrom(path: string, name: string, io: Io): Promise<string> {
  const source = path === "-" ? "Standard input" : quoted(path, 200);
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === "-" ? io.stdin() : createReadStream(path && resolve(io.cwd(), path))) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_FILE_BYTES) break;
    }
  } catch (error) {
    throw badInput(
      `${source} cannot be read (${systemCodeOf(error) ?? messageOf(error)}).`,
      `Give --${name}-file the path of a text file.`,
    );
  }
  if (bytes > MAX_FILE_BYTES) throw textTooLong(name);
  const text = decodeText(Buffer.concat(chunks), (problem, next) => badInput(`${source} ${problem}.`, next));
  return checkText(text, name);
}
