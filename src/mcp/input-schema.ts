import * as z from "zod";
import { type Check, checksOf } from "../args/check.ts";
import { roughValue } from "../base/jsonc.ts";
import type { Tool } from "./tools.ts";

/** A call is checked against all of a tool's fields. Every conversation pays for the list, which has only the usual ones. */
export function inputSchemaOf({ fields, unlisted = [] }: Tool) {
  const checks = Object.entries(checksOf(fields, { describe: ({ hint }) => hint }));
  const listed = checks.filter(([name]) => !unlisted.includes(name));
  const all = checks.map(([name, check]) => [name, unlisted.includes(name) ? alsoAsText(check) : check] as const);
  const takes = checks.map(([name]) => name).join(", ") || "nothing";
  const strict = z.strictObject(Object.fromEntries(all), {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? `It has no ${issue.keys.join(", ")}. It takes ${takes}.` : undefined,
  });
  // The dialect is MCP's default, so no tool needs to name it.
  const { jsonSchema } = z.object(Object.fromEntries(listed)).meta({ $schema: undefined })["~standard"];
  return { "~standard": { ...strict["~standard"], jsonSchema } };
}

/** A model that has not been told a field's type may send a number, a flag or a list as text. */
function alsoAsText(check: Check): Check {
  const read = (value: unknown) =>
    typeof value === "string" && !check.safeParse(value).success ? (roughValue(value) ?? value) : value;
  return z.preprocess(read, check).optional();
}
