import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, LaunchContext, ProcessSpec, Trouble } from "../launch/launcher.ts";
import { contextOf, numberAt, troubleOf } from "../launch/stream.ts";

const BAD_OPTION = /unknown model|cannot validate|UNSUPPORTED_REASONING|no session matches/i;

/** Starts Reasonix, and reports what it prints. */
export async function follow(
  spec: ProcessSpec,
  window: number | undefined,
  { start, emit }: LaunchContext,
): Promise<void> {
  let sessionId: string | undefined;
  let usage: Usage = {};
  let hasResult = false;

  const onMessage = (message: Record<string, unknown>) => {
    // The result does not name the session.
    if (!sessionId && textAt(message, "sessionId")) {
      sessionId = textAt(message, "sessionId");
      emit({ type: "session", sessionId });
    }
    if (message.kind === "usage") {
      usage = sumUsage(usage, {
        inputTokens: numberAt(message, "usage", "promptTokens"),
        outputTokens: numberAt(message, "usage", "completionTokens"),
        cachedTokens: numberAt(message, "usage", "cacheHitTokens"),
      });
      emit({ type: "usage", usage });
      // Its planner, subagents and summaries are counted under other names.
      if (textAt(message, "usage", "source") === "executor")
        contextOf(lastRequestOf(message.usage), window).forEach(emit);
    }
    hasResult ||= message.type === "result";
    for (const event of message.type === "result" ? endOf(message) : eventsOf(message)) emit(event);
  };

  const { tail } = await start({ ...spec, onMessage }).ended;
  const complaint = /^error: (.*)/m.exec(tail)?.[1];
  if (!hasResult && complaint) emit({ type: "error", ...failureOf(complaint) });
}

/** The other figures add up the attempts at one request. */
function lastRequestOf(usage: unknown): Usage {
  return {
    inputTokens: numberAt(usage, "contextPromptTokens"),
    outputTokens: numberAt(usage, "contextCompletionTokens"),
  };
}

function eventsOf(message: Record<string, unknown>): AgentEvent[] {
  const { tool } = message;
  const id = textAt(tool, "id");
  const call = { name: textAt(tool, "resolvedName") ?? textAt(tool, "name") ?? "tool", input: inputOf(tool) };
  switch (message.kind) {
    case "text":
    case "reasoning":
      return [{ type: message.kind === "text" ? "text" : "thinking", text: textAt(message, "text") ?? "" }];
    case "tool_dispatch":
      // It announces a call up to three times.
      return valueAt(tool, "partial") || valueAt(tool, "refreshed") ? [] : [{ type: "tool", id, ...call }];
    case "tool_result": {
      const error = textAt(tool, "err");
      const result = { type: "tool_result", id, isError: Boolean(error), output: textAt(tool, "output") } as const;
      return error?.startsWith("blocked") ? [{ type: "denied", ...call }, result] : [result];
    }
    case "retrying": {
      // It gives no status, only the code in the provider's reply.
      const reason = textAt(message, "recovery", "reason") ?? "no reason given";
      const next = numberAt(message, "recovery", "next_attempt_at");
      const wait = next === undefined ? undefined : Math.max(0, next - Date.now());
      return [{ type: "retry", ...troubleOf(`The request failed: ${reason}`, undefined, wait) }];
    }
    default:
      return [];
  }
}

function endOf(result: Record<string, unknown>): AgentEvent[] {
  const text = textAt(result, "result");
  // Its total_cost_usd is in whichever currency the provider bills.
  const costUsd = result.currency === "USD" ? numberAt(result, "total_cost") : undefined;
  return [
    ...(costUsd === undefined ? [] : [{ type: "usage", usage: { costUsd } } as const]),
    result.is_error === false ? { type: "answer", text } : { type: "error", ...failureOf(text ?? "Reasonix failed.") },
  ];
}

function failureOf(message: string): Trouble {
  if (BAD_OPTION.test(message)) return { code: "BAD_OPTION", message };
  const status = /missing env \w+/.test(message) ? 401 : Number(/\bHTTP (\d{3})\b/.exec(message)?.[1]);
  return troubleOf(message, status || undefined);
}

function inputOf(tool: unknown): unknown {
  const text = textAt(tool, "args");
  try {
    return text && JSON.parse(text);
  } catch {
    // A model may give a tool any text.
    return text;
  }
}
