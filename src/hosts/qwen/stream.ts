// One turn of Qwen Code over `stream-json`.
import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { LaunchContext, LaunchRequest, ProcessSpec } from "../launch/launcher.ts";
import { contextOf, listAt, numberAt, troubleOf } from "../launch/stream.ts";

type Line = Record<string, unknown>;

const NO_HOOK =
  "Denied: this run's hook has not answered. Qwen Code's hooks must be on for a run to edit or to run a command.";

/** Starts Qwen Code, gives it the prompt, and reports what it prints. */
export async function follow(spec: ProcessSpec, request: LaunchRequest, context: LaunchContext): Promise<void> {
  const { emit } = context;
  /** The calls that the person has denied, which asking has noted already. */
  const asked = new Set<string | undefined>();
  let total: Usage = {};
  let last: Usage = {};
  let window: number | undefined;
  let hasResult = false;

  function readReply(line: Line): void {
    const isOwn = !line.parent_tool_use_id;
    for (const block of listAt(line, "message", "content")) {
      const [name, text, thinking] = ["name", "text", "thinking"].map((key) => textAt(block, key));
      if (name) emit({ type: "tool", id: textAt(block, "id"), name, input: valueAt(block, "input") });
      else if (isOwn && thinking) emit({ type: "thinking", text: thinking });
      // An error is dressed up as a reply, and the result repeats it.
      else if (isOwn && text && !text.startsWith("[API Error: ")) emit({ type: "text", text });
    }
    const usage = usageOf(valueAt(line, "message", "usage"));
    if (!usage) return;
    total = sumUsage(total, usage);
    if (isOwn) last = usage;
    contextOf(last, window).forEach(emit);
    emit({ type: "usage", usage: total });
  }

  function readToolResult(block: unknown): void {
    const [id, output] = [textAt(block, "tool_use_id"), textAt(block, "content")];
    if (output?.includes("level, after asking: ")) asked.add(id);
    if (id) emit({ type: "tool_result", id, isError: valueAt(block, "is_error") === true, output });
  }

  function readResult(line: Line): void {
    hasResult = true;
    // It has the side requests too, but in a continued session also those of the earlier runs.
    const usage = request.session ? undefined : usageOf(line.usage);
    if (usage) emit({ type: "usage", usage });
    for (const denial of listAt(line, "permission_denials")) {
      if (asked.has(textAt(denial, "tool_use_id"))) continue;
      emit({ type: "denied", name: textAt(denial, "tool_name") ?? "A tool", input: valueAt(denial, "tool_input") });
    }
    const message = textAt(line, "error", "message") ?? "Qwen Code reported an error.";
    emit(line.is_error ? { type: "error", ...troubleOf(message) } : { type: "answer", text: textAt(line, "result") });
    agent.endInput();
  }

  function onMessage(line: Line): void {
    if (line.type === "assistant") readReply(line);
    else if (line.type === "user") listAt(line, "message", "content").forEach(readToolResult);
    else if (line.type === "result") readResult(line);
    else if (line.type === "system" && line.subtype === "init") {
      emit({ type: "session", sessionId: textAt(line, "session_id"), model: textAt(line, "model") });
    } else if (line.type === "control_response") {
      window ??= numberAt(line, "response", "response", "contextWindowSize");
      contextOf(last, window).forEach(emit);
    } else if (line.type === "control_request") {
      const response = { behavior: "deny", message: NO_HOOK };
      agent.send({ type: "control_response", response: { subtype: "success", request_id: line.request_id, response } });
    }
  }

  /** OpenAI's client prints this between the messages. */
  function onText(text: string): void {
    const status = Number(/^\[log_.* failed with status (\d{3}) in \d+ms - retrying/m.exec(text)?.[1]);
    if (status) emit({ type: "retry", ...troubleOf(`The request to the model failed with status ${status}.`, status) });
  }

  const agent = context.start({ ...spec, onMessage, onText });
  for (const call of [{ subtype: "initialize", effort: request.effort }, { subtype: "get_context_usage" }]) {
    agent.send({ type: "control_request", request_id: call.subtype, request: call });
  }
  agent.send({ type: "user", message: { role: "user", content: request.prompt } });
  const { tail } = await agent.ended;
  const missing = /^No saved session found with ID \S+/m.exec(tail)?.[0];
  if (missing && !hasResult) emit({ type: "error", code: "BAD_OPTION", message: missing });
}

/** It gives zeros where the provider has counted nothing. */
function usageOf(figures: unknown): Usage | undefined {
  const [inputTokens, outputTokens, cachedTokens] = ["input_tokens", "output_tokens", "cache_read_input_tokens"].map(
    (name) => numberAt(figures, name),
  );
  return inputTokens || outputTokens ? { inputTokens, outputTokens, cachedTokens } : undefined;
}
