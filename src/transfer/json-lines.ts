import type { InputFile } from "./files.ts";
import { type Listed, parseJson } from "./json.ts";

const [NEWLINE, RETURN, SPACE, TAB] = [10, 13, 32, 9];

/** A value on each line. */
export function* parseJsonLines(file: InputFile): Generator<Listed> {
  const { name } = file;
  const whereIs = (line: number) => `${name}, line ${line}`;
  for (const { start, end, line } of linesOf(file)) {
    const text = file.slice(start, end);
    if (text.trim()) yield { ...parseJson({ name, text }, line), place: line, whereIs };
  }
}

/** Whether the first line is a record, whole or broken, and not the start of a longer value. */
export function hasRecordLines(file: InputFile): boolean {
  const [first, second] = linesOf(file);
  if (!first || !second) return false;
  const [opening, closing, next] = [first.start, first.end - 1, second.start].map((at) => file.slice(at, at + 1));
  return opening === "{" && closing !== "[" && (closing === "}" || (next === "{" && !second.isIndented));
}

/** The bytes of each line that is not blank, without the blanks around them. */
function* linesOf(file: InputFile): Generator<{ start: number; end: number; line: number; isIndented: boolean }> {
  let [start, end, line, previous, isIndented] = [-1, 0, 1, 0, false];
  for (const { start: base, bytes } of file.chunks()) {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (byte === NEWLINE || byte === RETURN) {
        if (start !== -1) yield { start, end, line, isIndented };
        start = -1;
        if (byte === RETURN || previous !== RETURN) line++;
      } else if (byte !== SPACE && byte !== TAB) {
        if (start === -1) [start, isIndented] = [base + at, previous === SPACE || previous === TAB];
        end = base + at + 1;
      }
      previous = byte;
    }
  }
  if (start !== -1) yield { start, end, line, isIndented };
}
