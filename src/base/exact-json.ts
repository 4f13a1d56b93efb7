// A 64-bit id is more than a JavaScript number can hold, and must reach its reader as it was written.
import { isInteger, isSafeNumber, LosslessNumber, stringify } from "lossless-json";

/** A decimal with more digits than a number keeps. */
class LongDecimal extends LosslessNumber {
  /** Like a BigInt, it refuses to be rounded. */
  toJSON(): never {
    throw new TypeError(`${this.value} needs exactJson`);
  }
}

/** A whole number that is too long becomes a BigInt. Long decimals are kept too, unless they are to be `rounded`. */
export function exactNumber(digits: string, decimals: "kept" | "rounded" = "kept"): unknown {
  if (isSafeNumber(digits)) return Number(digits);
  if (isInteger(digits)) return BigInt(digits);
  return decimals === "kept" ? new LongDecimal(digits) : Number(digits);
}

export function isLongNumber(value: unknown): boolean {
  return typeof value === "bigint" || value instanceof LongDecimal;
}

export function exactJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? "null";
  } catch {
    // It holds a long number. This writer is several times slower, so other values do not pay for it.
    return stringify(value) ?? "null";
  }
}
