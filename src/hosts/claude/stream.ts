// Reads Claude Code's `stream-json`.
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, LaunchRequest, Trouble } from "../launch/launcher.ts";
import { listAt, numberAt, troubleOf } from "../launch/stream.ts";
import { claudeMeters } from "./meters.ts";
import { ClaudeUsage } from "./usage.ts";

type Line = Record<string, unknown>;

/** Its own names for errors whose HTTP status is missing, as without a login, or misleads, as with no credit left. */
const STATUS_OF: Record<string, number> = {
  authentication_failed: 401,
  org_signin_ended: 401,
  account_on_hold: 401,
  oauth_org_not_allowed: 401,
  verification_required: 401,
  cloud_credential_error: 401,
  rate_limit: 429,
  billing_error: 429,
};

/** Returns the function that takes each line of one launch. `asked` has the calls whose denials it leaves out. */
export function claudeReader(
  emit: (event: AgentEvent) => void,
  { session, maxCostUsd, lastWindow }: LaunchRequest,
  asked: ReadonlySet<string | undefined>,
) {
  const usage = new ClaudeUsage(Boolean(session));
  const measure = claudeMeters(lastWindow);
  /** The reply that is arriving in pieces. It comes again whole. */
  let streamed: string | undefined;
  let apiError: string | undefined;

  function count(reply: string | undefined, figures: unknown): void {
    if (reply && figures) emit({ type: "usage", usage: usage.addReply(reply, figures) });
  }

  function readPiece(event: unknown): void {
    if (textAt(event, "type") === "message_start") streamed = textAt(event, "message", "id");
    count(streamed, valueAt(event, "usage") ?? valueAt(event, "message", "usage"));
    readWords(valueAt(event, "delta"));
  }

  function readWords(block: unknown): void {
    for (const type of ["text", "thinking"] as const) {
      const text = textAt(block, type);
      if (text) emit({ type, text });
    }
  }

  function readReply(line: Line): void {
    // An API error is dressed up as a reply, and the result repeats its text.
    apiError = textAt(line, "error");
    if (apiError) return;
    const id = textAt(line, "message", "id");
    const isNew = !streamed || id !== streamed;
    if (isNew) count(id, valueAt(line, "message", "usage"));
    for (const block of listAt(line, "message", "content")) {
      const name = textAt(block, "name");
      if (name) emit({ type: "tool", id: textAt(block, "id"), name, input: valueAt(block, "input") });
      else if (isNew && !line.parent_tool_use_id) readWords(block);
    }
  }

  function readResult(line: Line): void {
    emit({ type: "usage", usage: usage.addResult(line) });
    for (const denial of listAt(line, "permission_denials")) {
      if (asked.has(textAt(denial, "tool_use_id"))) continue;
      emit({ type: "denied", name: textAt(denial, "tool_name") ?? "A tool", input: valueAt(denial, "tool_input") });
    }
    // The usage has told the supervisor, which ends the run as it does at any budget. The agent has not failed.
    if (line.subtype === "error_max_budget_usd" && maxCostUsd) return;
    const text = textAt(line, "result") ?? textAt(line, "errors", "0");
    const name = textAt(line, "startup_failure_reason") ?? apiError;
    // `subtype` says "success" after an API error too.
    if (!line.is_error) emit({ type: "answer", text });
    else emit({ type: "error", ...trouble(text, numberAt(line, "api_error_status"), name) });
  }

  return (line: Line): void => {
    measure(line).forEach(emit);
    if (line.type === "system") readSystem(line, emit);
    else if (line.type === "stream_event" && !line.parent_tool_use_id) readPiece(line.event);
    else if (line.type === "assistant") readReply(line);
    else if (line.type === "user") toolResultsOf(line).forEach(emit);
    else if (line.type === "result") readResult(line);
  };
}

function readSystem(line: Line, emit: (event: AgentEvent) => void): void {
  if (line.subtype === "init") {
    emit({ type: "session", sessionId: textAt(line, "session_id"), model: textAt(line, "model") });
  } else if (line.subtype === "api_retry") {
    const [status, name] = [numberAt(line, "error_status"), textAt(line, "error")];
    const message = `The request to the model failed: ${[status, name].filter(Boolean).join(" ")}`;
    emit({ type: "retry", ...trouble(message, status, name, numberAt(line, "retry_delay_ms")) });
  }
}

function toolResultsOf(line: Line): AgentEvent[] {
  return listAt(line, "message", "content")
    .filter((block) => textAt(block, "type") === "tool_result")
    .map((block) => ({
      type: "tool_result",
      id: textAt(block, "tool_use_id"),
      isError: valueAt(block, "is_error") === true,
      output: textAt(block, "content") ?? textAt(block, "content", "0", "text"),
    }));
}

function trouble(message: string | undefined, status?: number, name = "", retryAfterMs?: number): Trouble {
  return troubleOf(message ?? "Claude Code reported an error.", STATUS_OF[name] ?? status, retryAfterMs);
}
