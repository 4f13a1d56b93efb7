import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import * as z from "zod/mini";
import type { BridgeError } from "../board/errors.ts";
import { badInput } from "../board/input.ts";
import { lineAt, oneLine, quoted, shorten } from "../board/text.ts";
import type { TextFile } from "./files.ts";

type Path = (string | number)[];

/** A JSON value that knows where in its file each part of it stands. */
export interface Json {
  value: unknown;
  where(...path: Path): string;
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
    return { value: JSON.parse(text), where };
  } catch {
    const errors: ParseError[] = [];
    parseTree(text, errors, { disallowComments: true });
    const { error, offset = 0 } = errors[0] ?? {};
    const problem = error ? printParseErrorCode(error).replace(/\B[A-Z]/g, " $&") : "a stray character";
    const isCutShort = errors.some((one) => one.offset >= text.trimEnd().length);
    const place = offset < text.length ? quoted(text.slice(offset, offset + 24)) : "its end";
    throw badRecord(
      at(offset),
      `not valid JSON (${problem.toLowerCase()}, at ${place})`,
      isCutShort ? "It seems to be cut short. Copy or export it again" : undefined,
    );
  }
}

export function parseJsonLines({ name, text }: TextFile): Json[] {
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() ? parseJson({ name, text: line }, index + 1) : []));
}

/** The value as the schema reads it, or an error that names the line and the field. */
export function check<Schema extends z.ZodMiniType>({ value, where }: Json, schema: Schema): z.output<Schema> {
  const result = z.safeParse(schema, value, { error: expectation, reportInput: true });
  if (result.success) return result.data;
  const [{ path, message, input }] = result.error.issues as [z.core.$ZodIssue];
  const steps = path.map((step, index) =>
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
