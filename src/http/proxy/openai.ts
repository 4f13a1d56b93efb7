// Answers in the shapes of OpenAI's Chat Completions.

import { exactJson } from "../../base/exact-json.ts";
import { SECOND } from "../../base/time.ts";
import type { Usage } from "../../board/model/usage.ts";
import type { Chat, Dialect, ToolCall } from "./chat.ts";
import { readOpenAi } from "./openai-request.ts";

const FINISH_REASONS = { done: "stop", stop: "stop", length: "length", calls: "tool_calls" };
const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  429: "rate_limit_error",
};

export const openai: Dialect = {
  read: readOpenAi,

  whole(chat, runId, { text, calls, ending, usage }) {
    const content = calls.length > 0 ? { content: text || null, tool_calls: calls.map(callJson) } : { content: text };
    const message = { role: "assistant", ...content, refusal: null };
    const choice = { index: 0, message, logprobs: null, finish_reason: FINISH_REASONS[ending] };
    return { ...headOf(chat, runId, "chat.completion"), choices: [choice], usage: usageJson(usage) };
  },

  frames(chat, runId) {
    const head = { ...headOf(chat, runId, "chat.completion.chunk"), ...(chat.wantsUsage && { usage: null }) };
    const chunk = (delta: object, finish_reason: string | null = null) =>
      line({ ...head, choices: [{ index: 0, delta, logprobs: null, finish_reason }] });
    return {
      start: () => chunk({ role: "assistant", content: "" }),
      text: (content) => chunk({ content }),
      end: ({ calls, ending, usage }) =>
        [
          ...calls.map((call, index) => chunk({ tool_calls: [{ index, ...callJson(call) }] })),
          chunk({}, FINISH_REASONS[ending]),
          chat.wantsUsage ? line({ ...head, choices: [], usage: usageJson(usage) ?? null }) : "",
          "data: [DONE]\n\n",
        ].join(""),
      error: (failure) => line(openai.error(failure)),
      ping: ": ping\n\n",
    };
  },

  error({ status, message, details: { param = null, code = null } }) {
    const type = ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "server_error");
    return { error: { message, type, param, code } };
  },

  model: (id) => ({ id, object: "model", created: 0, owned_by: "agentbridge" }),
  models: (ids) => ({ object: "list", data: ids.map(openai.model) }),
};

function headOf({ model }: Chat, runId: string, object: string): object {
  return { id: `chatcmpl-${runId}`, object, created: Math.floor(Date.now() / SECOND), model };
}

function callJson({ id, name, arguments: input }: ToolCall): object {
  return { id: `call_${id}`, type: "function", function: { name, arguments: exactJson(input) } };
}

/** The API may leave it out, which is truer than zeros for an agent that reports none. */
function usageJson({ inputTokens, outputTokens, cachedTokens }: Usage): object | undefined {
  if (inputTokens === undefined && outputTokens === undefined) return undefined;
  return {
    prompt_tokens: inputTokens ?? 0,
    completion_tokens: outputTokens ?? 0,
    total_tokens: (inputTokens ?? 0) + (outputTokens ?? 0),
    prompt_tokens_details: cachedTokens === undefined ? undefined : { cached_tokens: cachedTokens },
  };
}

function line(data: object): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}
