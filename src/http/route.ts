import * as z from "zod";
import { arg } from "../args/arg.ts";
import { checksOf } from "../args/check.ts";
import { type Field, fieldsOn } from "../args/fields.ts";
import { BridgeError } from "../base/errors.ts";
import { exactJson } from "../base/exact-json.ts";
import { toName } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import { type Context, readOnly, withContext } from "../context/context.ts";
import { inProjectOf } from "../context/project-of.ts";
import type { Schema } from "../results/schema.ts";
import { limitGarbage } from "../system/garbage.ts";
import { checked, jsonBody } from "./common/input.ts";
import { onceSent } from "./common/once-sent.ts";
import type { Exchange, Site } from "./common/site.ts";

/** One request, checked. */
interface Request {
  context: Context;
  /** The fields of its query and its body, by their names. */
  given: Record<string, unknown>;
  /** The path's `{id}` and `{name}`, in their order. */
  words: string[];
  c: Exchange;
  site: Site;
}

export interface Route {
  /** The method and the path, such as `GET /api/tasks/{id}`. */
  at: string;
  summary: string;
  query?: Field[];
  body?: Field[];
  /** The JSON that it answers with, or the media type of anything else. */
  reply: Schema | string;
  status?: 201 | 202;
  /** It changes nothing, although it is no GET. */
  isHarmless?: boolean;
  needsLinkToken?: boolean;
  /** Gives the JSON, or a response of its own. */
  run(request: Request): Promise<unknown>;
}

export const CALLER = fieldsOn("http", {
  as: arg.text("the caller's name; by default that of whoever started the server, usually human"),
  project: arg.text("by default that of the server's folder"),
});

export function queryCheck(fields: Field[] = []) {
  return z.strictObject(checksOf([...fields, ...CALLER], { isText: true, describe }));
}

export function bodyCheck(fields: Field[] = []) {
  return z.strictObject(checksOf(fields, { describe }));
}

function describe({ help }: Field): string | undefined {
  return help;
}

export function handlerOf(definition: Route, site: Site): (c: Exchange) => Promise<Response> {
  const { access, defaults, isReadOnly } = site;
  const [queries, bodies] = [queryCheck(definition.query), bodyCheck(definition.body)];
  const isRead = definition.at.startsWith("GET");
  const placeholders = placeholdersIn(definition.at);

  return async (c) => {
    if (isReadOnly && !isRead && !definition.isHarmless) throw readOnly();
    const query: Record<string, unknown> & { as?: string; project?: string } = checked(queries, c.req.query(), "query");
    const body = isRead ? {} : checked(bodies, (await jsonBody(c)) ?? {}, "body");
    const path = c.req.param();
    const { as = access.name } = query;
    if (toName(as) === HUMAN && access.name !== HUMAN) {
      const message = `This server was started as ${access.name}, so nobody can be the person through it.`;
      throw new BridgeError("NOT_ALLOWED", message, "Have the person start it from their own terminal.");
    }
    const isEverywhere = query.all === true;
    const project = query.project ?? (isEverywhere ? undefined : defaults.project);
    const warnings = new Set<string>();
    const connection = { ...site.connection, warn: (message: string) => void warnings.add(message) };
    const request = { via: "http", as, project, cwd: process.cwd(), isEverywhere, isReadOnly } as const;
    const words = placeholders.map((name) => path[name] ?? "");
    const { result, receipts } = await withContext(connection, request, async (here) => {
      const context = path.id && query.project === undefined ? await inProjectOf(here, path.id) : here;
      const result = await definition.run({ context, given: { ...query, ...body }, words, c, site });
      return { result, receipts: context.receipts };
    });
    onceSent(c, () => receipts.record("data"));
    limitGarbage(20);
    if (result instanceof Response) return result;
    if (warnings.size > 0) c.header("Agentbridge-Warnings", headerOf([...warnings]));
    return c.body(exactJson(result), definition.status ?? 200, { "Content-Type": "application/json" });
  };
}

export function placeholdersIn(path: string): string[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => name);
}

/** A JSON list, in ASCII, and short enough for any proxy. */
function headerOf(warnings: string[]): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(warnings.slice(0, 3).map((warning) => warning.slice(0, 300))).replace(/[^ -~]/g, escaped);
}
