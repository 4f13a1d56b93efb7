import { badInput, checkText } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";

const MAX_ITEMS = 20;
const MAX_ITEM_CHARACTERS = 1000;
const MAX_TAG_CHARACTERS = 64;

/** A text that must be there. `usage` is the command that gives it. */
export function checkWords(words: string | undefined, what: string, usage: string): string {
  if (words?.trim()) return checkText(words, what);
  throw badInput(`The ${what} is missing or empty.`, `Run \`agentbridge ${usage}\`.`);
}

export function optionalWords(words: string | undefined, what: string): string | undefined {
  return words?.trim() ? checkText(words, what) : undefined;
}

/** Short texts that stay on the board whole, such as questions. */
export function checkItems(
  items: string[] | undefined,
  what: string,
  length = MAX_ITEM_CHARACTERS,
): string[] | undefined {
  const given = items?.filter((item) => item.trim() !== "") ?? [];
  if (given.length > MAX_ITEMS)
    throw badInput(`${given.length} ${what}s were given; the limit is ${MAX_ITEMS}.`, "Give fewer.");
  const tooLong = given.find((item) => [...item].length > length);
  if (tooLong === undefined) return given.length > 0 ? given : undefined;
  throw badInput(
    `The ${what} ${quoted(tooLong, 60)} is over the limit of ${length} characters.`,
    "Shorten it, and put the details in the main text.",
  );
}

export function toTag(input: string): string {
  return input.trim().replace(/^#/, "").toLowerCase().normalize();
}

export function checkTags(inputs: string[] | undefined): string[] | undefined {
  return checkItems([...new Set(inputs?.map(toTag))], "tag", MAX_TAG_CHARACTERS);
}
