import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, Exit, Trouble } from "../launch/launcher.ts";
import { isRefusal } from "../launch/run-plugin.ts";
import { contextOf, listAt, numberAt, retryAfterMsOf, troubleOf } from "../launch/stream.ts";

/** pi exits with 0 whatever its model has said, so only its last message tells how the run went. */
export function piReader(emit: (event: AgentEvent) => void) {
  let usage: Usage = {};
  let outcome: { answer: string } | { trouble: Trouble } | undefined;
  let hasSettled = false;
  /** Of the calls under way. The end of a call does not repeat it. */
  const inputs = new Map<string | undefined, unknown>();

  function count(figures: unknown): void {
    usage = sumUsage(usage, usageOf(figures));
    emit({ type: "usage", usage });
  }

  function readReply(reply: unknown): void {
    const reason = textAt(reply, "stopReason");
    emit({ type: "session", model: textAt(reply, "model") });
    if (reason !== "error") count(valueAt(reply, "usage"));
    contextOf(usageOf(valueAt(reply, "usage")), numberAt(reply, "contextWindow")).forEach(emit);
    if (reason === "stop") outcome = { answer: textOf(reply) };
    else if (reason === "toolUse") outcome = undefined;
    else {
      const message = textAt(reply, "errorMessage") ?? `The model stopped early (${reason}).`;
      const status = numberAt(reply, "http", "status") ?? Number(/^\d{3}\b/.exec(message)?.[0]);
      outcome = { trouble: troubleOf(message, status, retryAfterMsOf(textAt(reply, "http", "retryAfter"))) };
    }
  }

  function readResult(message: unknown): void {
    const id = textAt(message, "toolCallId");
    const name = textAt(message, "toolName") ?? "unknown";
    const output = textOf(valueAt(message, "result"));
    const isError = valueAt(message, "isError") === true;
    const isDenied = isRefusal(output) || output.startsWith(`Tool ${name} not found`);
    if (isError && isDenied) emit({ type: "denied", name, input: inputs.get(id) });
    inputs.delete(id);
    emit({ type: "tool_result", id, isError, output });
  }

  function read(message: Record<string, unknown>): void {
    switch (message.type) {
      case "session":
        emit({ type: "session", sessionId: textAt(message, "id") });
        break;
      case "message_update": {
        const kind = textAt(message, "assistantMessageEvent", "type");
        const text = textAt(message, "assistantMessageEvent", "delta");
        if (text && kind === "text_delta") emit({ type: "text", text });
        if (text && kind === "thinking_delta") emit({ type: "thinking", text });
        break;
      }
      case "message_end":
        if (textAt(message, "message", "role") === "assistant") readReply(message.message);
        break;
      case "tool_execution_start": {
        const id = textAt(message, "toolCallId");
        if (inputs.size < MAX_OPEN_CALLS) inputs.set(id, message.args);
        emit({ type: "tool", id, name: textAt(message, "toolName") ?? "unknown", input: message.args });
        break;
      }
      case "tool_execution_end":
        readResult(message);
        break;
      case "compaction_end":
        count(valueAt(message, "result", "usage"));
        break;
      case "auto_retry_start":
        if (outcome && "trouble" in outcome) emit({ type: "retry", ...outcome.trouble });
        break;
      case "agent_settled":
        hasSettled = message.aborted !== true;
        break;
      default:
    }
  }

  function finish({ tail }: Exit): void {
    if (outcome && "trouble" in outcome) emit({ type: "error", ...outcome.trouble });
    else if (outcome && hasSettled) emit({ type: "answer", text: outcome.answer });
    else {
      const trouble = troubleAtStart(tail);
      if (trouble) emit({ type: "error", ...trouble });
    }
  }

  return { read, finish };
}

/** Keeps a stream of calls that never end from filling the memory. */
const MAX_OPEN_CALLS = 8;

/** What stops it before the first message is told only in plain text. */
function troubleAtStart(tail: string): Trouble | undefined {
  const noKey = /No (API key found|models available).*/.exec(tail)?.[0];
  if (noKey) return { code: "NOT_LOGGED_IN", message: noKey };
  const elsewhere = /Session found in different project.*/.exec(tail)?.[0];
  if (elsewhere) return { code: "BAD_OPTION", message: `${elsewhere}. Give that folder as --cwd, or add --fork.` };
  const unknown = /(No session found matching|Model ".*" not found).*/.exec(tail)?.[0];
  return unknown ? { code: "BAD_OPTION", message: unknown } : undefined;
}

function textOf(message: unknown): string {
  return listAt(message, "content")
    .flatMap((block) => textAt(block, "text") ?? [])
    .join("\n");
}

function usageOf(figures: unknown): Usage {
  const at = (...path: string[]) => numberAt(figures, ...path) ?? 0;
  if (at("input") + at("cacheRead") + at("output") === 0) return {};
  return {
    inputTokens: at("input") + at("cacheRead") + at("cacheWrite"),
    outputTokens: at("output"),
    cachedTokens: at("cacheRead"),
    // It gives 0 for a model whose price it does not know.
    costUsd: at("cost", "total") || undefined,
  };
}
