import { join } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as z from "zod";
import { quoted } from "../base/text.ts";
import { readOnly } from "../context/context.ts";
import { VERBS } from "../features/all-verbs.ts";
import { HttpError, toHttpError } from "./common/failure.ts";
import { checked, jsonBody } from "./common/input.ts";
import { onceSent } from "./common/once-sent.ts";
import { Repeats } from "./common/repeats.ts";
import type { Exchange, Setting, Site } from "./common/site.ts";
import { carries, checkPlace, checkToken, isForProxy, unauthorized } from "./guards.ts";
import { openApi } from "./openapi.ts";
import { addProxyRoutes, answerFailure } from "./proxy/routes.ts";
import { handlerOf } from "./route.ts";
import { STREAM_ROUTES } from "./stream-routes.ts";
import { routesOf } from "./verb-routes.ts";

const ROUTES = [...routesOf(VERBS), ...STREAM_ROUTES];
const MAX_BODY_BYTES = 1024 * 1024;
const text = z.string().optional();
const MCP_QUERY = z.strictObject({ as: text, project: text, toolsets: text });

export function appFor(site: Site): Hono<Setting> {
  const app = new Hono<Setting>({ strict: false });
  app.use(checkPlace(site));
  app.get("/health", (c) => c.json({ ok: true }));
  app.on("GET", ["/", "/:file{[\\w-]+\\.\\w+}"], serveStatic({ root: join(__dirname, "web") }));
  app.post("/api/session", (c) => redeemTicket(c, site));

  app.use(checkToken(site));
  // Before the limit on bodies, as it has a higher one.
  if (site.proxy) addProxyRoutes(app, site, site.proxy);
  // Not for every method: looking at a request's body costs as much as the rest of a read.
  app.on(["POST", "PUT"], "*", bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody }));
  app.all("/mcp", (c) => answerMcp(c, site));
  app.get("/api/openapi.json", (c) => c.json(openApi(ROUTES)));
  const repeats = new Repeats();
  for (const route of ROUTES) {
    const [method = "", path = ""] = route.at.split(" ");
    const handler = handlerOf(route, site);
    // An answer that only one token may get is not kept for the others.
    const isGuarded = method === "POST" && !route.isHarmless && !route.needsLinkToken;
    app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), isGuarded ? repeats.guard(handler) : handler);
  }
  app.notFound(refuseUnknownRoute);
  app.onError((thrown, c) => {
    if (isForProxy(c, site)) return answerFailure(c, thrown);
    const { status, code, message, next } = toHttpError(thrown);
    return c.json({ error: { code, message, next } }, status);
  });
  return app;
}

function redeemTicket(c: Exchange, site: Site): Response {
  if (site.ticket === undefined || !carries(c, [site.ticket])) throw unauthorized(c);
  site.ticket = undefined;
  return c.json({ token: site.access.browserToken });
}

async function answerMcp(c: Exchange, { connection, defaults, isReadOnly }: Site): Promise<Response> {
  if (isReadOnly) throw readOnly();
  const { as = defaults.as, project = defaults.project, toolsets } = checked(MCP_QUERY, c.req.query(), "query");
  const options = { as, project, toolsets: toolsets?.split(",") ?? defaults.toolsets };
  const body = c.req.method === "POST" ? ((await jsonBody(c)) ?? null) : undefined;
  const { answerMcp } = await import("../mcp/http.ts");
  return answerMcp(connection, c.req.raw, body, { ...options, onceWritten: (_, work) => onceSent(c, work) });
}

function refuseLargeBody(): never {
  throw new HttpError(413, "BAD_INPUT", "The body is over 1 MiB. Nothing was stored.", "Send less, or name a file.");
}

function refuseUnknownRoute(c: Exchange): never {
  const { method, path } = c.req;
  const fits = (pattern = "") => new RegExp(`^${pattern.replace(/\{\w+\}/g, "[^/]+")}$`).test(path);
  const methods = ROUTES.map(({ at }) => at.split(" "))
    .flatMap(([method, pattern]) => (fits(pattern) ? method : []))
    .sort();
  const next = path.startsWith("/v1/")
    ? "The model APIs need `agentbridge serve --proxy`."
    : "GET /api/openapi.json lists the routes.";
  if (methods.length === 0) throw new HttpError(404, "NOT_FOUND", `There is no route ${quoted(path, 200)}.`, next);
  c.header("Allow", methods.join(", "));
  throw new HttpError(405, "BAD_INPUT", `${quoted(path, 200)} takes ${methods.join(" or ")}, not ${method}.`, next);
}
