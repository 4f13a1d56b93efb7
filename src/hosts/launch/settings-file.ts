import { type ParseError, parse } from "jsonc-parser";
import { textIn } from "./stand-in.ts";

/** A host's settings in JSON, which may have comments. Empty if there is no such file. */
export function settingsIn(file: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const settings = parse(textIn(file).trimStart(), errors, { allowEmptyContent: true });
  if (errors.length > 0) throw new Error(`${file} is not valid JSON.`);
  return settings ?? {};
}
