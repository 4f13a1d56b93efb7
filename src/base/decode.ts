import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { lineAt } from "./text.ts";

/** Makes the error for an input. `problem` completes a sentence that starts with the input's name. */
export type Refuse = (problem: string, next: string) => Error;

const SAVE_AGAIN = "Save it again with the encoding UTF-8.";

/** The text of a file as people save it: UTF-8, or UTF-16 with the mark that PowerShell and Notepad write. */
export function decodeText(bytes: Uint8Array, refuse: Refuse): string {
  return textDecoder(refuse)(bytes);
}

/** The same for a file that comes in parts. All but the last are given with `stream`. */
export function textDecoder(refuse: Refuse): (bytes: Uint8Array, options?: { stream: true }) => string {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let linesBefore = 0;
  return (bytes, options) => {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true });
    let text: string;
    try {
      text = decoder.decode(bytes, options);
    } catch {
      throw refuse(`is not ${decoder.encoding.toUpperCase()} text`, SAVE_AGAIN);
    }
    const nul = text.indexOf("\0");
    if (nul !== -1) {
      throw refuse(
        `has a NUL character in line ${linesBefore + lineAt(text, nul)}`,
        `It may be binary, or UTF-16 with no byte-order mark. ${SAVE_AGAIN}`,
      );
    }
    if (options) linesBefore += text.split("\n").length - 1;
    return text;
  };
}

/** The size of the largest file whose text fits into this many bytes of UTF-8: as UTF-16, and with a mark. */
export function mostBytesOnDisk(limit: number): number {
  return 2 * limit + 2;
}
