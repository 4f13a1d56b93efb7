// JavaScript callers have no types to stop them, and the other faces' parsers do this.
import * as z from "zod";
import { type Check, checksOf } from "../args/check.ts";
import type { Field } from "../args/fields.ts";
import { badInput } from "../base/input.ts";

const SEE = "See the package's types, or docs/library.md.";

export const SIGNAL = { signal: z.optional(z.instanceof(AbortSignal)) };

const text = z.optional(z.string());
export const CALLER = {
  as: text,
  project: text,
  cwd: text,
  onWarning: z.optional(z.custom((value) => typeof value === "function")),
};

export function optionsCheck(fields: Field[], more: Record<string, Check> = {}) {
  return z.strictObject({ ...checksOf(fields), ...more });
}

/** `name` is what an error calls the value. */
export function checked<Value>(name: string, check: z.ZodType<Value>, value: unknown): Value {
  const result = check.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw badInput(`${[name, ...(issue?.path ?? [])].join(".")} ${issue ? problemOf(issue) : "is wrong"}.`, SEE);
}

function problemOf(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") return `has no ${issue.keys.join(" or ")}`;
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code === "too_small") return `must be at least ${issue.minimum}`;
  if (issue.code === "too_big") return `must be at most ${issue.maximum}`;
  return "expected" in issue ? `must be of the type ${issue.expected}` : "must be of another type";
}
