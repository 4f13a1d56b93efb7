// What the requests of both APIs are made of, with the limit of each.

import * as z from "zod";
import { exactJson } from "../../base/exact-json.ts";
import { didYouMean } from "../../base/input.ts";
import { oneLine, quoted, shorten } from "../../base/text.ts";
import { MAX_IMAGE_BYTES } from "../../features/endpoints/proxy.ts";
import type { Image } from "../../hosts/launch/launcher.ts";
import type { Json, Tool } from "./chat.ts";
import { badRequest } from "./failure.ts";

const MAX_SCHEMA_CHARACTERS = 64 * 1024;
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

export const label = z.string().min(1).max(256);
export const tokenLimit = z.int().min(1);
export const stopList = z.array(z.string().min(1).max(256)).max(16);
export const toolName = z.string().regex(/^[\w.-]{1,128}$/, "it must have 1 to 128 letters, digits or _ . -");
export const messagesOf = <Message extends z.ZodType>(message: Message) =>
  z.array(message).min(1, "there is none").max(10_000);
export const toolsOf = <One extends z.ZodType>(tool: One) => z.array(tool).max(256).default([]);
/** A hint for a provider's accounts, caches or scheduling, which does not bear on the reply. */
export const hint = z.unknown().optional();

export const jsonSchema = z
  .record(z.string(), z.unknown())
  .refine((schema) => exactJson(schema).length <= MAX_SCHEMA_CHARACTERS, "it is over 65,536 characters");

/** A parameter that cannot be honoured, unless its value is one that asks for nothing. */
export function refused(why: string, ...harmless: unknown[]) {
  const isHarmless = (value: unknown) => harmless.some((one) => exactJson(one) === exactJson(value));
  return z.unknown().refine(isHarmless, why).optional();
}

/** Both APIs take a string for a list of one text. */
export function partsOf<Part extends z.ZodType>(part: Part) {
  return z.preprocess(
    (value) => (typeof value === "string" ? [{ type: "text", text: value }] : (value ?? [])),
    z.array(part),
  );
}

/** For a union that is told apart by `type`: why any other is refused. */
export function only(why: string) {
  return { error: why };
}

export const NO_FETCHING = "the proxy fetches nothing, so an image must be sent in base64";

export function imageOf(mediaType: string, base64: string, context: z.RefinementCtx): Image {
  const data = Buffer.from(base64, "base64");
  if (!IMAGE_TYPES.includes(mediaType)) context.addIssue("an image must be a PNG, JPEG, GIF or WebP");
  else if (data.length > MAX_IMAGE_BYTES) context.addIssue("the image is over 5 MiB");
  else if (data.length === 0 || /[^\w+/=\s-]/.test(base64)) context.addIssue("the image is not in base64");
  return { name: "image", mediaType, data };
}

/** Those of the parameters in `neutral` that a request sets to something else. */
export function tuningIn(request: Json, neutral: Json): string[] {
  return Object.keys(neutral).filter((name) => request[name] !== undefined && request[name] !== neutral[name]);
}

/** The tools that a reply may call, if the request narrows them to `names`. */
export function toolsNamed(tools: Tool[], names: string[] | undefined): Tool[] {
  const known = tools.map(({ name }) => name);
  const twice = known.find((name, index) => known.indexOf(name) < index);
  if (twice) throw badRequest(`Two tools are named ${twice}.`, "tools");
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown) throw badRequest(`tool_choice names ${unknown}, which is not among the tools.`, "tool_choice");
  return tools.filter(({ name }) => names?.includes(name) ?? true);
}

export function parsed<Schema extends z.ZodObject>(schema: Schema, body: unknown): z.output<Schema> {
  if (typeof body !== "object" || body === null || Array.isArray(body))
    throw badRequest("The body must be a JSON object.");
  // Many clients send null for what they leave out.
  const given = Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
  const { data, error } = schema.safeParse(given, {
    error: ({ input }) => (input === undefined ? "it is missing" : null),
  });
  if (!error) return data;
  // A misspelt key also makes the right one go missing.
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const path = issue?.path.map(String) ?? [];
  if (issue?.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const param = shorten([...path, key].join("."), 100);
    const guess = path.length === 0 ? didYouMean(key.slice(0, 100), Object.keys(schema.shape)) : "";
    throw badRequest(
      `The proxy does not know ${quoted(param)}, and so cannot honour it.${guess}`,
      param,
      "unknown_parameter",
    );
  }
  const param = shorten(path.join("."), 100);
  const problem = shorten(oneLine(issue?.message ?? "").replace(/^Invalid \w+: /, ""), 300);
  throw badRequest(`${param} cannot be honoured: ${problem}.`, param, "unsupported_value");
}
