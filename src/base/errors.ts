import { noteFault } from "./faults.ts";

const EXIT_CODES = {
  FAILED: 1,
  UNREACHABLE: 1,
  STORE_UNAVAILABLE: 1,
  MAYBE_STORED: 1,
  NEWER_FORMAT: 1,
  DIVERGED: 1,
  NOT_LOGGED_IN: 1,
  RATE_LIMITED: 1,
  ABORTED: 1,
  SCHEMA_VALIDATION_FAILED: 1,
  AGENT_FAILED: 1,
  BAD_INPUT: 2,
  BAD_OPTION: 2,
  BAD_CONFIG: 2,
  AMBIGUOUS: 2,
  NOT_FOUND: 3,
  NOT_INSTALLED: 3,
  UNKNOWN_AGENT: 3,
  UNKNOWN_PROJECT: 3,
  CONFLICT: 4,
  SANDBOXED: 4,
  NOT_ALLOWED: 5,
  TIMEOUT: 124,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

/** A failure that a user can act on: `message` names the cause and `next` the way forward. */
export class BridgeError extends Error {
  override readonly name = "BridgeError";
  readonly code: ErrorCode;
  readonly next: string;

  constructor(code: ErrorCode, message: string, next: string) {
    super(message);
    this.code = code;
    this.next = next;
  }
}

export function exitCodeOf(error: { code: ErrorCode }): number {
  return EXIT_CODES[error.code];
}

/** Goes by name, because each bundle has its own copy of the class. */
export function isBridgeError(error: unknown): error is BridgeError {
  return error instanceof Error && error.name === "BridgeError";
}

/** Any other error is a fault of ours, so it is logged with its stack. */
export function toBridgeError(error: unknown, doing = "carrying out a request"): BridgeError {
  if (isBridgeError(error)) return error;
  noteFault(doing, error);
  return new BridgeError(
    "FAILED",
    `Unexpected failure: ${messageOf(error)}`,
    "Run `agentbridge activity` to see what was stored, then try again. AGENTBRIDGE_DEBUG=1 shows where it failed.",
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Its message, for a caller who had asked to store nothing. */
export function causeOf(error: unknown): string {
  return messageOf(error).replace(" Nothing was stored.", "");
}

/** The `ENOENT` of a failed system call. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
