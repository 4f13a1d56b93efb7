import { findNodeAtLocation, type ParseError, parseTree } from "jsonc-parser";
import * as z from "zod/mini";
import type { BridgeError } from "../base/errors.ts";
import { badInput } from "../base/input.ts";
import { jsoncTree } from "../base/jsonc.ts";
import { isTooDeep, TOO_DEEP } from "../base/nesting.ts";
import { lineAt, oneLine, quoted, shorten } from "../base/text.ts";
import type { TextFile } from "./files.ts";

type Path = (string | number)[];

const STRICT = { disallowComments: true };

/** A JSON value that knows where in its file each part of it stands. */
export interface Json {
  value: unknown;
  where(...path: Path): string;
  /** What an error calls it, if it is a part of a larger value. */
  path?: Path;
  /** The items of the list in that field, or of the value itself, if they are too many to be taken from `value`. */
  longList?(field: string | undefined): Iterable<unknown> | undefined;
}

/** One of many records. Keeping its `place` and `whereIs` keeps none of its text in memory. */
export interface Listed extends Json {
  place: number;
  whereIs(place: number): string;
}

export function badRecord(where: string, problem: string, remedy = "Correct or remove that record"): BridgeError {
  return badInput(`${where}: ${problem}. Nothing was stored.`, `${remedy}, then repeat the command.`);
}

/** `JSON.parse` is several times quicker than a parser that keeps positions, so that one only explains a failure. */
export function parseJson({ name, text }: TextFile, firstLine = 1): Json {
  const at = (offset: number) => `${name}, line ${firstLine + lineAt(text, offset) - 1}`;
  const where = (...path: Path): string => {
    const root = parseTree(text);
    // A field that is missing is blamed on the record that lacks it.
    const nodes = path.map((_, index) => root && findNodeAtLocation(root, path.slice(0, index + 1)));
    return at((nodes.findLast(Boolean) ?? root)?.offset ?? 0);
  };
  try {
    const value: unknown = JSON.parse(text);
    if (!isTooDeep(value)) return { value, where };
  } catch {
    // The other parser says what is wrong, and where.
  }
  const refuse = (problem: string, offset: number) => {
    const isCutShort = problem !== TOO_DEEP && endsEarly(text);
    return badRecord(at(offset), problem, isCutShort ? "It seems to be cut short. Copy or export it again" : undefined);
  };
  jsoncTree(text, refuse, { mayQuote: true, options: STRICT });
  throw refuse("not valid JSON (a stray character)", 0);
}

function endsEarly(text: string): boolean {
  const errors: ParseError[] = [];
  parseTree(text, errors, STRICT);
  return errors.some(({ offset }) => offset >= text.trimEnd().length);
}

export function isList(json: Json): boolean {
  return json.longList?.(undefined) !== undefined || Array.isArray(json.value);
}

/** The items of the list in a field, or of the value itself, one at a time. */
export function* itemsOf(json: Json, field?: string): Generator<Listed> {
  const outer = field === undefined ? [] : [field];
  const whereIs = (index: number) => json.where(...outer, index);
  const list = () => (field === undefined ? json.value : Object(json.value)[field]);
  const values =
    json.longList?.(field) ??
    check({ value: list(), where: () => json.where(...outer), path: outer }, z.array(z.unknown()));
  let next = 0;
  for (const value of values) {
    const path = [...outer, next];
    yield { value, path, where: (...inner) => json.where(...path, ...inner), place: next++, whereIs };
  }
}

/** The value as the schema reads it, or an error that names the line and the field. */
export function check<Schema extends z.ZodMiniType>(json: Json, schema: Schema): z.output<Schema> {
  const { value, where, path: outer = [] } = json;
  const result = z.safeParse(schema, value, { error: expectation, reportInput: true });
  if (result.success) return result.data;
  const [{ path, message, input }] = result.error.issues as [z.core.$ZodIssue];
  const steps = [...outer, ...path].map((step, index) =>
    typeof step === "number" ? `[${step}]` : `${index > 0 ? "." : ""}${String(step)}`,
  );
  const field = shorten(oneLine(steps.join("")), 120) || "the record";
  const isWorthShowing = typeof input !== "object" || input === null;
  const found = isWorthShowing ? `, not ${typeof input === "string" ? quoted(input, 60) : JSON.stringify(input)}` : "";
  throw badRecord(
    where(...(path as Path)),
    input === undefined ? `${field} is missing` : `${field} must be ${message}${found}`,
  );
}

const TYPES: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "an object",
  record: "an object",
  boolean: "true or false",
  int: "a whole number",
};

function expectation(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type") return TYPES[issue.expected] ?? `a ${issue.expected}`;
  if (issue.code === "invalid_value") return `one of ${issue.values.join(", ")}`;
  if (issue.code !== "too_big") return "a valid value";
  return `at most ${issue.maximum}${issue.origin === "array" ? " items" : issue.origin === "string" ? " characters" : ""}`;
}
