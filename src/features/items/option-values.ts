import { quoted } from "../../base/text.ts";
import { badOption } from "../../runs/rights/refusal.ts";

export function oneOf<Word extends string>(input: string, words: readonly Word[], what: string): Word {
  const word = words.find((known) => known.toLowerCase() === input.trim().toLowerCase());
  if (word) return word;
  throw badOption(`${quoted(input, 60)} is no ${what}.`, `Choose from: ${words.join(", ")}.`);
}

export function amount(value: number | undefined, flag: string, most: number): number | undefined {
  if (value === undefined || (value > 0 && value <= most)) return value;
  throw badOption(`${flag} must be a number above 0, and at most ${most}.`, "Correct it, or leave it out.");
}
