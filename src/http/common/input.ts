// Reads a request's query and body, or says what is wrong with them.

import type * as z from "zod";
import { decodeText } from "../../base/decode.ts";
import { messageOf } from "../../base/errors.ts";
import { badInput, didYouMean } from "../../base/input.ts";
import { isTooDeep, TOO_DEEP } from "../../base/nesting.ts";
import { oneLine, quoted, shorten } from "../../base/text.ts";
import type { Exchange } from "./site.ts";

const SEE = "GET /api/openapi.json describes each request.";

/** Undefined for an empty one. The type that it claims is not looked at, since curl's is wrong by default. */
export async function jsonBody(c: Exchange, next = SEE, parseAgain?: (json: string) => unknown): Promise<unknown> {
  const bytes = new Uint8Array(await c.req.arrayBuffer());
  if (bytes.length === 0) return undefined;
  const refuse = (problem: string) => badInput(`The body ${problem}.`, next);
  const json = decodeText(bytes, refuse);
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw refuse(`is not JSON (${shorten(oneLine(messageOf(error)), 200)})`);
  }
  if (isTooDeep(value)) throw refuse(`is ${TOO_DEEP}`);
  return parseAgain ? parseAgain(json) : value;
}

export function checked<Schema extends z.ZodObject>(schema: Schema, value: unknown, what: "body" | "query") {
  const { data, error } = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? "it is missing" : null),
  });
  if (!error) return data;
  // A misspelt key also makes the right one go missing.
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  if (issue?.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    throw badInput(`The ${what} cannot have ${quoted(key, 80)}.${didYouMean(key, Object.keys(schema.shape))}`, SEE);
  }
  const place = issue?.path.length ? `${shorten(issue.path.map(String).join("."), 100)} in the ${what}` : `The ${what}`;
  throw badInput(
    `${place} is wrong: ${shorten(oneLine(issue?.message ?? "").replace(/^Invalid \w+: /, ""), 300)}.`,
    SEE,
  );
}
