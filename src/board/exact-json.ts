// A 64-bit id in a tool's arguments is more than a JavaScript number can hold, and must reach the client as it was.
import { isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";

export function parseExactly(json: string): unknown {
  return parse(json, null, {
    parseNumber: (digits) => (isSafeNumber(digits, { approx: true }) ? Number(digits) : new LosslessNumber(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export function exactJson(value: unknown): string {
  return stringify(value) ?? "null";
}
