import type { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { quoted } from "../../base/text.ts";
import { offeredAgents } from "../../features/endpoints/proxy.ts";
import type { ProxyState } from "../common/proxy-state.ts";
import type { Exchange, Setting, Site } from "../common/site.ts";
import { anthropic } from "./anthropic.ts";
import { answerCall, withClientContext } from "./call.ts";
import type { Dialect } from "./chat.ts";
import { Failure, toFailure } from "./failure.ts";
import { findModel, modelIds } from "./models.ts";
import { openai } from "./openai.ts";

/** That of Anthropic's API, which leaves room for images. */
const MAX_BODY_BYTES = 32 * 1024 * 1024;
const ROUTES = "GET /v1/models, POST /v1/chat/completions and POST /v1/messages";

export function addProxyRoutes(app: Hono<Setting>, site: Site, proxy: ProxyState): void {
  const limit = bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody });
  const agents = () => withClientContext(site, offeredAgents);
  app.post("/v1/chat/completions", limit, (c) => answerCall(c, openai, site, proxy));
  app.post("/v1/messages", limit, (c) => answerCall(c, anthropic, site, proxy));
  app.get("/v1/models", async (c) => c.json(dialectOf(c).models(modelIds(await agents()))));
  app.get("/v1/models/:id{.+}", async (c) => {
    const id = c.req.param("id");
    findModel(id, await agents());
    return c.json(dialectOf(c).model(id));
  });
  app.all("/v1/*", ({ req: { method, path } }) => {
    throw new Failure(404, `The proxy has no ${quoted(`${method} ${path}`, 200)}. It has ${ROUTES}.`, {
      code: "unknown_url",
    });
  });
}

export function answerFailure(c: Exchange, thrown: unknown): Response {
  const failure = toFailure(thrown);
  return c.json(dialectOf(c).error(failure), failure.status, failure.headers);
}

/** Both APIs have /v1/models, where only a header tells their clients apart. */
function dialectOf({ req }: Exchange): Dialect {
  if (req.path.startsWith("/v1/chat/")) return openai;
  return req.path.startsWith("/v1/messages") || req.header("anthropic-version") ? anthropic : openai;
}

function refuseLargeBody(): never {
  throw new Failure(413, "The body is over 32 MiB. Send fewer or smaller images.", { code: "request_too_large" });
}
