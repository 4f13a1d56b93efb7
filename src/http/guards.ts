// What every request has to pass.
import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { quoted } from "../base/text.ts";
import { HttpError } from "./common/failure.ts";
import type { Exchange, Setting, Site } from "./common/site.ts";

const OWN = ["script", "style", "font", "connect"].map((kind) => `${kind}-src 'self'`);
const POLICY = [
  ...["default-src 'none'", ...OWN, "img-src 'self' data:"],
  ...["base-uri 'none'", "form-action 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'"],
].join("; ");

const HEADERS = new Map([
  ["Content-Security-Policy", POLICY],
  ["X-Content-Type-Options", "nosniff"],
  ["Referrer-Policy", "no-referrer"],
  ["Cross-Origin-Opener-Policy", "same-origin"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["Cache-Control", "no-store"],
]);

/** Keeps other sites' pages out, also one that has pointed its own name at this machine. */
export function checkPlace({ access, host, connection }: Site): MiddlewareHandler<Setting> {
  const listed = access.allowedHosts.map(nameIn);
  const own = new Set([...["localhost", "127.0.0.1", "[::1]", inUrl(host)].map(nameIn), ...listed]);
  const refuse = (what: string, value: string) => {
    const next = `If that is right, add its name to "allowedHosts" in ${connection.paths.config}, and restart the server.`;
    return new HttpError(403, "NOT_ALLOWED", `The ${what} ${quoted(value, 200)} is not allowed.`, next);
  };
  return (c, next) => {
    const { incoming, outgoing } = c.env;
    outgoing.setHeaders(HEADERS);
    const { host = "", origin } = incoming.headers;
    const reached = inUrl(incoming.socket.localAddress?.replace(/^::ffff:/, "") ?? "");
    if (!own.has(nameIn(host)) && nameIn(host) !== reached) throw refuse("host", host);
    const from = origin === undefined ? undefined : URL.parse(origin);
    const isOurs = from && (from.host === host.toLowerCase() || listed.includes(from.hostname));
    if (origin !== undefined && !isOurs) throw refuse("origin", origin);
    return next();
  };
}

export function checkToken(site: Site): MiddlewareHandler<Setting> {
  const { tokens } = site.access;
  return (c, next) => {
    // That is where Anthropic's clients put it.
    const key = isForProxy(c, site) ? c.req.header("x-api-key") : undefined;
    if (carries(c, tokens) || (key && isAmong(key, tokens))) return next();
    throw unauthorized(c, key);
  };
}

export function checkLinkToken(c: Exchange, { access: { browserToken } }: Site): void {
  if (browserToken && carries(c, [browserToken])) return;
  const next = "Use the token in the link that `agentbridge ui` prints, or a terminal of your own.";
  throw new HttpError(403, "NOT_ALLOWED", "Only the person may do this, and an agent may have this token too.", next);
}

export function isForProxy(c: Exchange, { proxy }: Site): boolean {
  return proxy !== undefined && /^\/v1(\/|$)/.test(c.req.path);
}

export function carries(c: Exchange, secrets: string[]): boolean {
  return isAmong(/^bearer +(.*)/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "", secrets);
}

function isAmong(token: string, secrets: string[]): boolean {
  const given = digest(token);
  return secrets.some((secret) => timingSafeEqual(digest(secret), given));
}

export function unauthorized(c: Exchange, key?: string): HttpError {
  c.header("WWW-Authenticate", 'Bearer realm="agentbridge"');
  const message = key || c.req.header("authorization") ? "The token is wrong." : "This needs a token.";
  const next =
    "Send `Authorization: Bearer TOKEN`, with AGENTBRIDGE_TOKEN or the one that the server named as it started.";
  return new HttpError(401, "UNAUTHORIZED", message, next);
}

export function inUrl(address: string): string {
  return address.includes(":") ? `[${address}]` : address;
}

function nameIn(host: string): string | undefined {
  return URL.parse(`http://${host}`)?.hostname;
}

/** Of one length, so that comparing two says nothing of either. */
function digest(secret: string): Buffer {
  return createHash("sha256").update(secret).digest();
}
