// For reading hosts' events, of which any part may be missing or of another type.
import { tokensOf, type Usage } from "../../board/model/usage.ts";
import { valueAt } from "../common/host.ts";
import type { AgentEvent, Trouble } from "./launcher.ts";

export function numberAt(value: unknown, ...path: string[]): number | undefined {
  const found = valueAt(value, ...path);
  return typeof found === "number" && Number.isFinite(found) ? found : undefined;
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** The event for a total that the host has counted itself. */
export function contextIn(tokens: number | undefined, window: number | undefined): AgentEvent[] {
  return tokens ? [{ type: "context", tokens, window }] : [];
}

/** The event for the figures of one request. There is none if the provider has given no count. */
export function contextOf(request: Usage, window?: number): AgentEvent[] {
  return request.inputTokens ? [{ type: "context", tokens: tokensOf(request) ?? 0, window: window || undefined }] : [];
}

const NOT_LOGGED_IN =
  /\b401\b|unauthori[sz]ed|not logged in|(invalid|incorrect|missing|no) (x-)?api.key|authentication.(failed|error|required)/i;
const RATE_LIMITED = /\b429\b|too many requests|(usage|rate).limit|resource.exhausted|quota/i;

/** Sorts an error that a host has reported: by the HTTP status where it gives one, and else by its words. */
export function troubleOf(message: string, status?: number, retryAfterMs?: number): Trouble {
  if (status ? status === 401 : NOT_LOGGED_IN.test(message)) return { code: "NOT_LOGGED_IN", message };
  if (status ? status === 429 : RATE_LIMITED.test(message)) return { code: "RATE_LIMITED", message, retryAfterMs };
  return { code: "AGENT_FAILED", message };
}

/** A `Retry-After` header, which is seconds or a date. */
export function retryAfterMsOf(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isFinite(ms) ? Math.max(0, Math.round(ms)) : undefined;
}
