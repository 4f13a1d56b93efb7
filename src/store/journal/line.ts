// One line of the journal, without its newline: JSON whose last field is the checksum of the bytes before that field.
import { digitsOf, SUM_DIGITS, sumAt, sumOf } from "./checksum.ts";
import type { Commit } from "./format.ts";

const SUM_KEY = ',"sum":"';
const CLOSING = '"}';
const [COMMA, BRACE] = [44, 125];
const ENDING_BYTES = SUM_KEY.length + SUM_DIGITS + CLOSING.length;

export function lineOf({ v, seq, id, ...rest }: Commit<unknown>): Buffer {
  const json = JSON.stringify({ v, seq, id, ...rest });
  return resum(withSum(Buffer.from(json), digitsOf(0)));
}

/** The same line with one more field, and a checksum. Its other bytes stay as they are, since `erased` counts them. */
export function withField(line: Buffer, field: Partial<Commit<unknown>>): Buffer {
  const start = line.subarray(0, hasSum(line) ? -ENDING_BYTES : line.lastIndexOf("}"));
  const added = JSON.stringify(field).slice(1, -1);
  return resum(Buffer.concat([start, Buffer.from(`${added && ","}${added}${SUM_KEY}${digitsOf(0)}${CLOSING}`)]));
}

/** Gives a line whose bytes were changed its right checksum again, in place. A line that has none is left as it is. */
export function resum(line: Buffer): Buffer {
  const end = line.length - ENDING_BYTES;
  if (hasSum(line)) line.write(digitsOf(sumOf(line, end)), end + SUM_KEY.length, "latin1");
  return line;
}

export function checkLine(line: Buffer): "right" | "wrong" | "none" {
  if (!hasSum(line)) return "none";
  const end = line.length - ENDING_BYTES;
  return sumOf(line, end) === sumAt(line, end + SUM_KEY.length) ? "right" : "wrong";
}

/** Parses a line that has a checksum, and leaves that out: V8 would keep every one in its table of short strings. */
export function parseSummed(line: Buffer): unknown {
  const end = line.length - ENDING_BYTES;
  // For a moment the comma is the closing brace, which saves a copy of the line.
  line[end] = BRACE;
  const json = line.toString("utf8", 0, end + 1);
  line[end] = COMMA;
  return JSON.parse(json);
}

/** Takes the checksum off a line that has one. What is left is still JSON. */
export function withoutSum(line: Buffer): { json: Buffer; sum: string } {
  const end = line.length - ENDING_BYTES;
  const sum = line.toString("latin1", end + SUM_KEY.length, line.length - CLOSING.length);
  return { json: Buffer.concat([line.subarray(0, end), Buffer.from("}")]), sum };
}

export function withSum(json: Buffer, sum: string): Buffer {
  return Buffer.concat([json.subarray(0, -1), Buffer.from(SUM_KEY + sum + CLOSING)]);
}

function hasSum(line: Buffer): boolean {
  return standsAt(line, line.length - ENDING_BYTES, SUM_KEY) && standsAt(line, line.length - CLOSING.length, CLOSING);
}

function standsAt(line: Buffer, start: number, text: string): boolean {
  for (let at = 0; at < text.length; at++) if (line[start + at] !== text.charCodeAt(at)) return false;
  return true;
}
