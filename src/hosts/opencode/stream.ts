import { stripVTControlCharacters } from "node:util";
import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, Exit, Trouble } from "../launch/launcher.ts";
import { HARNESS_PROVIDER, isRefusal } from "../launch/run-plugin.ts";
import { contextOf, numberAt, retryAfterMsOf, troubleOf } from "../launch/stream.ts";

/** Keep a step that never ends from filling the memory. */
const MAX_ANSWER_LENGTH = 4 * 1024 * 1024;
const MAX_OPEN_CALLS = 100;
const VAGUE = "Unexpected server error";
const DENIED = /^(Model tried to call unavailable tool|The user (rejected permission|has specified a rule))/;

/**
 * The stream has no result, so the last step tells how the run went. Our plugin adds `run_started`, `refused`,
 * `model_window`, `tool_started`, `retrying` and `subagent_step`: the host says nothing while it runs a tool or waits
 * to try again.
 */
export function opencodeReader(emit: (event: AgentEvent) => void, title: string) {
  let usage: Usage = {};
  let said = "";
  let window: number | undefined;
  let hasPlugin = false;
  let outcome: "answered" | Trouble | undefined;
  const openCalls = new Set<string | undefined>();

  function count(step: unknown): void {
    usage = sumUsage(usage, usageOf(step));
    emit({ type: "usage", usage });
  }

  function readResult(part: unknown): void {
    const call = callOf(part);
    const error = textAt(part, "state", "error");
    if (!openCalls.delete(call.id)) emit({ type: "tool", ...call });
    if (isRefusal(error) || DENIED.test(error ?? "")) emit({ type: "denied", name: call.name, input: call.input });
    emit({
      type: "tool_result",
      id: call.id,
      isError: Boolean(error),
      output: error ?? textAt(part, "state", "output"),
    });
  }

  function read(message: Record<string, unknown>): void {
    const { part } = message;
    const text = textAt(part, "text");
    switch (message.type) {
      case "run_started":
        hasPlugin = true;
        emit({ type: "session", sessionId: textAt(message, "sessionID"), model: modelOf(message) });
        break;
      case "model_window":
        window = numberAt(message, "tokens");
        break;
      case "step_start":
        said = "";
        outcome = undefined;
        break;
      case "text":
        if (text && said.length < MAX_ANSWER_LENGTH) said += text;
        if (text) emit({ type: "text", text });
        break;
      case "reasoning":
        if (text) emit({ type: "thinking", text });
        break;
      case "tool_started":
        if (openCalls.size < MAX_OPEN_CALLS) openCalls.add(callOf(part).id);
        emit({ type: "tool", ...callOf(part) });
        break;
      case "tool_use":
        readResult(part);
        break;
      case "step_finish":
        count(part);
        contextOf(usageOf(part), window).forEach(emit);
        outcome ??= outcomeOf(textAt(part, "reason"));
        break;
      case "subagent_step":
        count(part);
        break;
      case "retrying": {
        const words = textAt(message, "message") ?? "A request has failed.";
        emit({ type: "retry", ...troubleOf(words, numberAt(message, "status"), numberAt(message, "delayMs")) });
        break;
      }
      case "refused":
        outcome = { code: "BAD_OPTION", message: textAt(message, "message") ?? "It cannot be run with these options." };
        break;
      case "error":
        // The error that says why comes with others that do not, in any order.
        if (typeof outcome !== "object" || outcome.message.startsWith(VAGUE)) outcome = troubleIn(message.error);
        break;
      default:
    }
  }

  function finish({ tail }: Exit): void {
    if (typeof outcome === "object") emit({ type: "error", ...outcome });
    else if (outcome && hasPlugin) emit({ type: "answer", text: said });
    else if (outcome) {
      const message = `${title} did not load the plugin that sets the run up. Its log says why.`;
      emit({ type: "error", code: "AGENT_FAILED", message });
    } else if (stripVTControlCharacters(tail).includes("Error: Session not found")) {
      emit({ type: "error", code: "BAD_OPTION", message: `${title} has no session with that id.` });
    }
  }

  return { read, finish };
}

function callOf(part: unknown) {
  return {
    id: textAt(part, "callID"),
    name: textAt(part, "tool") ?? "unknown",
    input: valueAt(part, "state", "input"),
  };
}

/** In the form that `--model` takes. */
function modelOf(message: unknown): string | undefined {
  return textAt(message, "model")?.replace(`${HARNESS_PROVIDER}/`, "");
}

function outcomeOf(reason: string | undefined): "answered" | Trouble | undefined {
  if (reason === "tool-calls") return undefined;
  const isCutOff = reason === "length" || reason === "content-filter" || reason === "error";
  return isCutOff ? { code: "AGENT_FAILED", message: `The model stopped early (${reason}).` } : "answered";
}

/** Kilo's errors may be plain text. */
function troubleIn(error: unknown): Trouble {
  const name = textAt(error, "name");
  const message = textAt(error) ?? textAt(error, "data", "message") ?? name ?? "It has reported an error.";
  if (name === "ProviderAuthError") return { code: "NOT_LOGGED_IN", message };
  if (message.startsWith("Model not found")) return { code: "BAD_OPTION", message };
  const retryAfterMs = retryAfterMsOf(textAt(error, "data", "responseHeaders", "retry-after"));
  return troubleOf(message, numberAt(error, "data", "statusCode"), retryAfterMs);
}

function usageOf(step: unknown): Usage {
  const at = (...path: string[]) => numberAt(step, "tokens", ...path) ?? 0;
  if (at("input") + at("cache", "read") + at("output") === 0) return {};
  return {
    inputTokens: at("input") + at("cache", "read") + at("cache", "write"),
    outputTokens: at("output") + at("reasoning"),
    cachedTokens: at("cache", "read"),
    // It gives 0 for a model whose price it does not know.
    costUsd: numberAt(step, "cost") || undefined,
  };
}
