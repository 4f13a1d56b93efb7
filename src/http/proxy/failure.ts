// Which status each failure gets, and whether a client should try again by itself.
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { MINUTE, SECOND } from "../../base/time.ts";
import type { RunError, RunErrorCode } from "../../board/model/run.ts";
import { toHttpError } from "../common/failure.ts";

interface Details {
  code?: string;
  /** The parameter that is at fault. */
  param?: string;
  retryAfterMs?: number;
  mayRetry?: boolean;
}

export class Failure extends Error {
  readonly status: ContentfulStatusCode;
  readonly details: Details;

  constructor(status: ContentfulStatusCode, message: string, details: Details = {}) {
    super(message);
    this.status = status;
    this.details = details;
  }

  /** The official clients repeat a 409, a 429 or a 5xx unless they are told not to, and each time is a whole run. */
  get headers(): Record<string, string> {
    const { retryAfterMs = LONGEST_RETRY, mayRetry = false } = this.details;
    const seconds = Math.max(1, Math.ceil(retryAfterMs / SECOND));
    return { "X-Should-Retry": String(mayRetry), ...(this.status === 429 && { "Retry-After": String(seconds) }) };
  }
}

/** The official clients sleep through any `Retry-After` without a word, even one of hours. */
const LONGEST_RETRY = MINUTE;

/** A missing login is no 401, which would say that the client's token is wrong. */
const STATUS_OF: Record<RunErrorCode, ContentfulStatusCode> = {
  ...{ BAD_OPTION: 400, NOT_INSTALLED: 404, RATE_LIMITED: 429, ABORTED: 503, TIMEOUT: 504 },
  ...{ NOT_LOGGED_IN: 502, SCHEMA_VALIDATION_FAILED: 502, AGENT_FAILED: 502 },
};

export function badRequest(message: string, param?: string, code?: string): Failure {
  return new Failure(400, message, { param, code });
}

/** `mayHaveEdited` rules out a retry, which would do the work a second time. */
export function failureOfRun(runId: string, agent: string, error: RunError, mayHaveEdited: boolean): Failure {
  const { code, retryAfterMs } = error;
  const isLimit = code === "RATE_LIMITED";
  const message = `${agent} gave no answer (${code}): ${error.message} See \`agentbridge runs show ${runId}\`.`;
  return new Failure(STATUS_OF[code], message, {
    code: isLimit ? "rate_limit_exceeded" : code.toLowerCase(),
    retryAfterMs,
    mayRetry: isLimit && !mayHaveEdited && retryAfterMs !== undefined && retryAfterMs <= LONGEST_RETRY,
  });
}

export function toFailure(thrown: unknown): Failure {
  if (thrown instanceof Failure) return thrown;
  const { status, code, message, next } = toHttpError(thrown);
  const words = `${message} ${next}`;
  // The queue of runs is full.
  if (code === "CONFLICT")
    return new Failure(429, words, { code: "rate_limit_exceeded", retryAfterMs: 10 * SECOND, mayRetry: true });
  if (code === "ABORTED") return new Failure(503, words, { code: "aborted" });
  return new Failure(status, words, { code: status === 401 ? "invalid_api_key" : code.toLowerCase() });
}
