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

/** A server asks for these at every call, and again to word its next step. */
const known = new WeakMap<Args, Partial<Record<Face, Field[]>>>();

export function fieldsOn(face: Face, args: Args): Field[] {
  const separator = SEPARATORS[face];
  const byFace = known.get(args) ?? {};
  known.set(args, byFace);
  byFace[face] ??= Object.entries(args).flatMap(([key, declared]) => {
    const own = declared[face];
    if (own === false || (declared.only && !declared.only.includes(face))) return [];
    const field = Object.assign({ key, isNegated: separator !== undefined && declared.kind === "on" }, declared, own);
    const spelt = separator ? key.replace(/[A-Z]/g, `${separator}$&`).toLowerCase() : key;
    field.name ??= field.isNegated ? `no${separator}${spelt}` : spelt;
    field.isRequired ||= field.isNeeded && face !== "cli";
    return field as Field;
  });
  return byFace[face];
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
