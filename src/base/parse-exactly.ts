import { parse } from "lossless-json";
import { exactNumber } from "./exact-json.ts";

export function parseExactly(json: string, decimals?: "kept" | "rounded"): unknown {
  return parse(json, null, {
    parseNumber: (digits) => exactNumber(digits, decimals),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}
