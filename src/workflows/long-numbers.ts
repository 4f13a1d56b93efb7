// The agent reads a step's schema, and would repeat a rounded id from an `enum`.
import { isNumber } from "lossless-json";
import { exactNumber } from "../base/exact-json.ts";
import { MAX_NESTING } from "../base/nesting.ts";

type Place = (string | number)[];

/** For a parser that rounds. `digitsAt` gives a number as the file spells it. */
export function withExactSchemas(file: unknown, digitsAt: (at: Place) => string | undefined): unknown {
  const mend = (holder: unknown, at: Place): void => {
    if (typeof holder !== "object" || holder === null || at.length > MAX_NESTING) return;
    for (const [key, value] of Object.entries(holder)) {
      if ((at.length === 0 && key !== "steps") || (at.length === 2 && key !== "schema")) continue;
      const place = [...at, Array.isArray(holder) ? Number(key) : key];
      const digits = at.length > 2 && typeof value === "number" ? digitsAt(place) : undefined;
      if (digits && isNumber(digits) && Number(digits) === value) Reflect.set(holder, key, exactNumber(digits));
      else mend(value, place);
    }
  };
  mend(file, []);
  return file;
}
