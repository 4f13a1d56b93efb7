import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** Splits at commas, but not in the name of a file that exists, nor inside a glob's `{a,b}`. */
export function splitList(input: string, cwd = "."): string[] {
  if (!input.includes(",") || existsSync(resolve(cwd, input))) return input === "" ? [] : [input];
  const items = [""];
  let depth = 0;
  for (const character of input) {
    if (character === "{") depth++;
    else if (character === "}") depth--;
    items.push(character === "," && depth <= 0 ? "" : `${items.pop()}${character}`);
  }
  return items.map((item) => item.trim()).filter(Boolean);
}
