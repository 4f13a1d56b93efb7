import * as z from "zod";
import { BridgeError } from "../base/errors.ts";
import { exactJson } from "../base/exact-json.ts";
import { toName } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import { type Context, readOnly, withContext } from "../context/context.ts";
import { inProjectOf } from "../context/project-of.ts";
import { checked, jsonBody, text } from "./input.ts";
import { onceSent } from "./once-sent.ts";
import type { Exchange, Site } from "./site.ts";

type Fields = z.ZodRawShape;

/** One request, checked. */
interface Call<Query extends Fields = Fields, Body extends Fields = Fields> {
  context: Context;
  query: z.infer<z.ZodObject<Query>>;
  body: z.infer<z.ZodObject<Body>>;
  /** The path's `{id}` and `{name}`. */
  id: string;
  name: string;
  c: Exchange;
  site: Site;
}

export interface Route<Query extends Fields = Fields, Body extends Fields = Fields> {
  /** The method and the path, such as `GET /api/tasks/{id}`. */
  at: string;
  summary: string;
  query?: Query;
  body?: Body;
  /** The JSON that it answers with, or the media type of anything else. */
  reply: z.ZodType | string;
  status?: 201 | 202;
  /** It changes nothing, although it is no GET. */
  isHarmless?: boolean;
  /** Gives the JSON, or a response of its own. */
  run(call: Call<Query, Body>): unknown;
}

export function route<Query extends Fields = Record<never, never>, Body extends Fields = Record<never, never>>(
  definition: Route<Query, Body>,
): Route {
  return definition as unknown as Route;
}

export const CALLER = {
  as: text.describe("The caller's name. By default that of whoever started the server, usually human"),
  project: text.describe("By default that of the server's folder"),
};

export function handlerOf(definition: Route, site: Site): (c: Exchange) => Promise<Response> {
  const { access, defaults, isReadOnly } = site;
  const queries = z.strictObject({ ...CALLER, ...definition.query });
  const bodies = z.strictObject(definition.body ?? {});
  const isRead = definition.at.startsWith("GET");

  return async (c) => {
    if (isReadOnly && !isRead && !definition.isHarmless) throw readOnly();
    const query = checked(queries, c.req.query(), "query");
    const body = isRead ? {} : checked(bodies, (await jsonBody(c)) ?? {}, "body");
    const { id = "", name = "" } = c.req.param();
    const { as = access.name } = query;
    if (toName(as) === HUMAN && access.name !== HUMAN) {
      const message = `This server was started as ${access.name}, so nobody can be the person through it.`;
      throw new BridgeError("NOT_ALLOWED", message, "Have the person start it from their own terminal.");
    }
    const isEverywhere = "all" in query && query.all === true;
    const project = query.project ?? (isEverywhere ? undefined : defaults.project);
    const warnings = new Set<string>();
    const connection = { ...site.connection, warn: (message: string) => void warnings.add(message) };
    const request = { via: "http", as, project, cwd: process.cwd(), isEverywhere, isReadOnly } as const;
    const { result, receipts } = await withContext(connection, request, async (here) => {
      const context = id && query.project === undefined ? await inProjectOf(here, id) : here;
      return { result: await definition.run({ context, query, body, id, name, c, site }), receipts: context.receipts };
    });
    onceSent(c, () => receipts.record("data"));
    if (result instanceof Response) return result;
    if (warnings.size > 0) c.header("Agentbridge-Warnings", headerOf([...warnings]));
    return c.body(exactJson(result), definition.status ?? 200, { "Content-Type": "application/json" });
  };
}

/** A JSON list, in ASCII, and short enough for any proxy. */
function headerOf(warnings: string[]): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(warnings.slice(0, 3).map((warning) => warning.slice(0, 300))).replace(/[^ -~]/g, escaped);
}
