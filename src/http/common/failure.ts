import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type ErrorCode, exitCodeOf, toBridgeError } from "../../base/errors.ts";

/** What only the HTTP face can refuse. */
export class HttpError extends Error {
  readonly status: ContentfulStatusCode;
  readonly code: string;
  readonly next: string;

  constructor(status: ContentfulStatusCode, code: string, message: string, next: string) {
    super(message);
    this.status = status;
    this.code = code;
    this.next = next;
  }
}

const BY_EXIT_CODE: Record<number, ContentfulStatusCode> = { 2: 400, 3: 404, 4: 409, 5: 403, 124: 504 };

/** A name that nobody has is a mistake in the request, where a 404 would say that the route is wrong. */
const EXCEPTIONS: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  ...{ UNKNOWN_AGENT: 400, UNKNOWN_PROJECT: 400, NOT_INSTALLED: 400 },
  ...{ UNREACHABLE: 409, RATE_LIMITED: 429, BAD_CONFIG: 500, STORE_UNAVAILABLE: 503, DIVERGED: 503 },
};

export function toHttpError(thrown: unknown): HttpError {
  if (thrown instanceof HttpError) return thrown;
  const error = toBridgeError(thrown);
  const { code, message, next } = error;
  return new HttpError(EXCEPTIONS[code] ?? BY_EXIT_CODE[exitCodeOf(error)] ?? 500, code, message, next);
}
