import { createReadStream } from "node:fs";
import { decodeText } from "../base/decode.ts";
import { type BridgeError, messageOf, systemCodeOf } from "../base/errors.ts";
import { badInput } from "../base/input.ts";

/** An import is one line of the journal, which has to fit into one string with room to spare. */
export const MAX_IMPORT_BYTES = 128 * 1024 * 1024;

export interface TextFile {
  name: string;
  text: string;
}

export type ReadFile = (path: string) => Promise<TextFile>;

/** Reads the files of one import, which share one limit. `-` is standard input. */
export function fileReader(): ReadFile {
  let bytes = 0;
  return async (path) => {
    const name = path === "-" ? "Standard input" : path;
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
        chunks.push(chunk);
        bytes += chunk.length;
        if (bytes > MAX_IMPORT_BYTES) break;
      }
    } catch (error) {
      throw unreadable(name, error);
    }
    if (bytes > MAX_IMPORT_BYTES) {
      throw badInput(`${name} takes the import over its limit of 128 MiB.`, "Import it in smaller parts.");
    }
    const refuse = (problem: string, next: string) =>
      badInput(`${name} ${problem}.`, `Give a list or an export, not a database. ${next}`);
    return { name, text: decodeText(Buffer.concat(chunks), refuse) };
  };
}

export function unreadable(name: string, error: unknown): BridgeError {
  return badInput(
    `${name} cannot be read (${systemCodeOf(error) ?? messageOf(error)}).`,
    "Check the path and its permissions.",
  );
}
