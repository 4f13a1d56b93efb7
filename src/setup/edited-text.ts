import { existsSync } from "node:fs";
import type { FileRecord } from "./receipts.ts";
import { documentOf } from "./revise.ts";
import { writeText } from "./settings-file.ts";

/**
 * Saves what the user has made of our instructions, if the change from `before` to `after` would lose it. Returns the
 * copy, whose name no host reads.
 */
export function saveEditedText(file: string, record: FileRecord, before?: string, after?: string): string | undefined {
  const { syntax, entries } = record;
  if (syntax !== "block" && syntax !== "file") return undefined;
  const [was, is] = [documentOf(syntax, before), documentOf(syntax, after)];
  const lost = entries.flatMap(({ path, value }) => {
    const text = was.get(path);
    return typeof text === "string" && text !== value && text !== is.get(path) ? text : [];
  });
  if (lost.length === 0) return undefined;
  let copy = `${file}.edited`;
  for (let number = 2; existsSync(copy); number++) copy = `${file}.edited-${number}`;
  writeText(copy, lost.join("\n"));
  return copy;
}
