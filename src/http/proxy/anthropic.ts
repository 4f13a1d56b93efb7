// Answers in the shapes of Anthropic's Messages.

import { exactJson } from "../../base/exact-json.ts";
import type { Usage } from "../../board/model/usage.ts";
import { frame } from "../common/event-stream.ts";
import { readAnthropic } from "./anthropic-request.ts";
import type { Chat, Dialect, Reply, ToolCall } from "./chat.ts";

const STOP_REASONS = { done: "end_turn", stop: "stop_sequence", length: "max_tokens", calls: "tool_use" };
const ERROR_TYPES: Record<number, string> = {
  ...{ 401: "authentication_error", 403: "permission_error", 404: "not_found_error" },
  ...{ 413: "request_too_large", 429: "rate_limit_error", 504: "timeout_error" },
};

export const anthropic: Dialect = {
  read: readAnthropic,

  whole(chat, runId, reply) {
    const { text, calls, usage } = reply;
    const content = [...(text || calls.length === 0 ? [textJson(text)] : []), ...calls.map(callJson)];
    return { ...headOf(chat, runId), content, ...endingJson(reply), usage: usageJson(usage) };
  },

  frames(chat, runId) {
    let blocks = 0;
    const open = (content_block: object) => event("content_block_start", { index: blocks++, content_block });
    const add = (delta: object) => event("content_block_delta", { index: blocks - 1, delta });
    const close = () => event("content_block_stop", { index: blocks - 1 });
    const call = (one: ToolCall) =>
      open({ ...callJson(one), input: {} }) +
      add({ type: "input_json_delta", partial_json: exactJson(one.arguments) }) +
      close();
    return {
      start: () =>
        event("message_start", {
          message: { ...headOf(chat, runId), content: [], ...endingJson(), usage: usageJson({}) },
        }),
      text: (text) => (blocks === 0 ? open(textJson("")) : "") + add({ type: "text_delta", text }),
      end: (reply) =>
        [
          blocks === 0 && reply.calls.length === 0 ? open(textJson("")) : "",
          blocks > 0 ? close() : "",
          ...reply.calls.map(call),
          event("message_delta", { delta: endingJson(reply), usage: usageJson(reply.usage) }),
          event("message_stop"),
        ].join(""),
      error: (failure) => frame("error", anthropic.error(failure)),
      ping: event("ping"),
    };
  },

  error({ status, message }) {
    const type = ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error");
    return { type: "error", error: { type, message } };
  },

  model: (id) => ({
    ...{ type: "model", id, display_name: id, created_at: "1970-01-01T00:00:00Z", lifecycle: "active" },
    ...{
      capabilities: null,
      max_input_tokens: null,
      max_tokens: null,
      line: null,
      deprecated_at: null,
      retires_at: null,
    },
  }),
  models: (ids) => ({
    data: ids.map(anthropic.model),
    has_more: false,
    first_id: ids[0] ?? null,
    last_id: ids.at(-1) ?? null,
  }),
};

function headOf({ model }: Chat, runId: string): object {
  return { id: `msg_${runId}`, type: "message", role: "assistant", model };
}

function textJson(text: string): object {
  return { type: "text", text, citations: null };
}

function callJson({ id, name, arguments: input }: ToolCall): object {
  return { type: "tool_use", id: `toolu_${id}`, name, input, caller: { type: "direct" } };
}

function endingJson(reply?: Reply): object {
  const stop_reason = reply ? STOP_REASONS[reply.ending] : null;
  return { stop_reason, stop_sequence: reply?.stop ?? null, stop_details: null, container: null };
}

/** The API needs the two numbers even where an agent reports none, and counts cached tokens apart. */
function usageJson({ inputTokens = 0, outputTokens = 0, cachedTokens }: Usage): object {
  return {
    input_tokens: Math.max(0, inputTokens - (cachedTokens ?? 0)),
    output_tokens: outputTokens,
    cache_read_input_tokens: cachedTokens ?? null,
    cache_creation_input_tokens: null,
  };
}

function event(type: string, fields?: object): string {
  return frame(type, { type, ...fields });
}
