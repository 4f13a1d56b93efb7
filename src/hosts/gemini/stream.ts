import { textAt } from "../common/host.ts";
import type { AgentEvent, Exit, LaunchContext, ProcessSpec, Trouble } from "../launch/launcher.ts";
import { numberAt, troubleOf } from "../launch/stream.ts";
import { recordedContext } from "./files.ts";
import { ASKED } from "./policy.ts";

/** Exit codes that tell what its words often do not. The high ones are an HTTP status modulo 256. */
const STATUS_OF_EXIT: Record<number, number> = { 41: 401, 145: 401, 173: 429 };
const BAD_INPUT_EXIT = 42;
/** A tool that a policy denies outright is never offered, so a call to it counts as unknown. */
const DENIALS = ["policy_violation", "tool_not_registered"];

/** Starts Gemini CLI, and reports what it prints. */
export async function follow(spec: ProcessSpec, home: string, { start, emit }: LaunchContext): Promise<void> {
  const calls = new Map<string | undefined, { name: string; input: unknown }>();
  let result: Record<string, unknown> | undefined;
  let complaint: string | undefined;
  let sessionId: string | undefined;
  const startedAt = new Date();
  const measure = () => sessionId && recordedContext(home, sessionId, startedAt).forEach(emit);

  const onMessage = (message: Record<string, unknown>) => {
    const id = textAt(message, "tool_id");
    switch (message.type) {
      case "init":
        sessionId = textAt(message, "session_id");
        return emit({ type: "session", sessionId, model: textAt(message, "model") });
      case "message":
        if (message.role === "assistant") emit({ type: "text", text: textAt(message, "content") ?? "" });
        return;
      case "tool_use": {
        const call = { name: textAt(message, "tool_name") ?? "tool", input: message.parameters };
        // Calls whose results never come must not pile up.
        if (calls.size >= 16) calls.clear();
        calls.set(id, call);
        return emit({ type: "tool", id, ...call });
      }
      case "tool_result": {
        const call = calls.get(id);
        calls.delete(id);
        measure();
        const isDenied = DENIALS.includes(textAt(message, "error", "type") ?? "");
        // Asking notes a denial itself.
        const isNoted = textAt(message, "error", "message")?.includes(ASKED);
        if (call && isDenied && !isNoted) emit({ type: "denied", ...call });
        return emit({
          type: "tool_result",
          id,
          isError: message.status === "error",
          output: textAt(message, "output"),
        });
      }
      case "error":
        if (message.severity === "error") complaint = textAt(message, "message");
        return;
      case "result":
        result = message;
        return emit(usageOf(message.stats));
    }
  };
  const onComplaint = (line: string) => {
    const retry = retryIn(line);
    if (retry) emit({ type: "retry", ...retry });
  };

  const exit = await start({ ...spec, onMessage, onComplaint }).ended;
  measure();
  // It reports success after it has run out of turns, too.
  if (result?.status === "success" && !complaint) return emit({ type: "answer" });
  const failure = failureOf(textAt(result, "error", "message") ?? complaint, exit);
  if (failure) emit({ type: "error", ...failure });
}

function usageOf(stats: unknown): AgentEvent {
  const [inputTokens, total] = [numberAt(stats, "input_tokens"), numberAt(stats, "total_tokens")];
  // Its output_tokens leave out the reasoning.
  const outputTokens = total === undefined ? numberAt(stats, "output_tokens") : total - (inputTokens ?? 0);
  return { type: "usage", usage: { inputTokens, outputTokens, cachedTokens: numberAt(stats, "cached") } };
}

/** Its stream is silent for the minutes in which it retries. */
function retryIn(line: string): Trouble | undefined {
  if (!/^Attempt \d+ failed/.test(line)) return undefined;
  // Only a quota error names a delay.
  const delay = /Retrying after (\d+)ms/.exec(line)?.[1];
  if (delay) return troubleOf(line, 429, Number(delay));
  return troubleOf(line, Number(/failed with (?:status )?(\d{3})/.exec(line)?.[1]) || undefined);
}

function failureOf(reported: string | undefined, { code, tail }: Exit): Trouble | undefined {
  const message = reported ?? tail.trim().split("\n").slice(-3).join("\n");
  if (code === BAD_INPUT_EXIT) return { code: "BAD_OPTION", message };
  // Google refuses a wrong key with status 400.
  const status = /API.key.(not.valid|invalid|expired)/i.test(message) ? 401 : STATUS_OF_EXIT[code ?? 0];
  return reported || status ? troubleOf(message, status) : undefined;
}
