// The kinds of field that all formats share. Each message completes "… must be".

import * as z from "zod/mini";
import { MAX_TEXT_BYTES, slug, toName } from "../base/input.ts";
import { SYSTEM } from "../base/names.ts";
import { isTooDeep, TOO_DEEP } from "../base/nesting.ts";
import { isoTime } from "../base/time.ts";
import { ALL } from "../board/model/post.ts";

export const words = z.string().check(z.refine((text) => Buffer.byteLength(text) <= MAX_TEXT_BYTES, "at most 512 KiB"));

export const label = z.string().check(z.regex(/^(?=.*\S).{1,200}$/s, "1 to 200 characters"));

export const path = z.string().check(z.maxLength(4096));

/** Databases and `strftime` write a space for the T, and an offset without its colon. */
const respelled = z.pipe(
  z.string(),
  z.transform((text) =>
    text.replace(/^(\d{4}-\d\d-\d\d) /, "$1T").replace(/(:[\d.]+) ?([+-]\d\d):?(\d\d)$/, "$1$2:$3"),
  ),
);

/** Without a zone, a time would mean another moment on every machine. */
export const time = z.pipe(
  z.pipe(respelled, z.iso.datetime({ offset: true, error: "a time with its zone, such as 2026-07-01T09:00:00Z" })),
  z.transform((text) => isoTime(Date.parse(text))),
);

export function list<Schema extends z.ZodMiniType>(item: Schema, most = 1000) {
  return z.array(item).check(z.maxLength(most));
}

/** Other programs write an unset field as null or as "", or leave it out. */
export function unset<Schema extends z.ZodMiniType>(schema: Schema) {
  const blankToNothing = z.transform((value: unknown): unknown => (value === null || value === "" ? undefined : value));
  return z.optional(z.pipe(blankToNothing, z.optional(schema)));
}

/** The nearest name that we allow. Other programs take any text, such as "Ann Lee" or an e-mail address. */
export function nameFor(input: string): string | undefined {
  const name = toName(input) ?? slug(input);
  return name === SYSTEM || name === ALL ? `${name}-imported` : name;
}

export const looseName = z.pipe(
  z.string().check(z.refine((input) => nameFor(input) !== undefined, "a name with a letter or a digit in it")),
  z.transform((input) => nameFor(input) as string),
);

/** A column that holds JSON as text. */
export function embedded<Schema extends z.ZodMiniType>(schema: Schema) {
  const parse = z.transform((text: string, context): unknown => {
    const refuse = (message: string) => {
      context.issues.push({ code: "custom", message, input: text });
      return z.NEVER;
    };
    try {
      const value: unknown = JSON.parse(text);
      return isTooDeep(value) ? refuse(`JSON that is not ${TOO_DEEP}`) : value;
    } catch {
      return refuse("valid JSON");
    }
  });
  return z.pipe(z.pipe(z.string(), parse), schema);
}
