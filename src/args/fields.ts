import { LIST_LENGTH } from "../base/text.ts";
import type { Arg, Args, Face } from "./arg.ts";

/** An argument as one face has it. */
export interface Field extends Arg {
  /** What the verb calls it. */
  key: string;
  name: string;
  /** Its name says the opposite, as `--no-wake` does. */
  isNegated: boolean;
}

/** The faces whose names have their words apart. They also switch a flag off by its opposite. */
const SEPARATORS: Partial<Record<Face, string>> = { cli: "-", mcp: "_" };

export function fieldsOn(face: Face, args: Args): Field[] {
  const separator = SEPARATORS[face];
  return Object.entries(args).flatMap(([key, declared]) => {
    const own = declared[face];
    if (own === false || (declared.only && !declared.only.includes(face))) return [];
    const form = { ...declared, ...own };
    const isNegated = separator !== undefined && form.kind === "on";
    const spelt = separator ? key.replace(/[A-Z]/g, (capital) => separator + capital.toLowerCase()) : key;
    const name = form.name ?? (isNegated ? `no${separator}${spelt}` : spelt);
    return { ...form, key, name, isNegated, isRequired: form.isRequired || (form.isNeeded && face !== "cli") };
  });
}

/** What the verb is given, from what a face has read under its own names. */
export function valuesOf(
  args: Args,
  fields: Field[],
  given: Record<string, unknown>,
  { wantsData }: { wantsData: boolean },
): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const { key, name, isNegated, default: usual } of fields) {
    const value = given[name] ?? usual;
    if (value !== undefined) values[key] = isNegated ? !value : value;
  }
  for (const [key, { kind }] of Object.entries(args)) {
    if (kind === "on") values[key] ??= true;
    else if (kind === "limit" && !wantsData) values[key] ??= LIST_LENGTH;
  }
  return values;
}
