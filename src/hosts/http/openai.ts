import { textAt, valueAt } from "../common/host.ts";
import { numberAt } from "../launch/stream.ts";
import { type Api, messagesOf } from "./api.ts";

/** Chat Completions, which nearly every server has. */
export const openai: Api = {
  path: "/chat/completions",
  headers: (key): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),

  body(request) {
    const { model, effort, systemPrompt } = request;
    const messages = messagesOf(request, ({ mediaType, data }) => ({
      type: "image_url",
      image_url: { url: `data:${mediaType};base64,${data.toString("base64")}` },
    }));
    return {
      model,
      messages: [...(systemPrompt ? [{ role: "system", content: systemPrompt }] : []), ...messages],
      reasoning_effort: effort,
      stream: true,
      stream_options: { include_usage: true },
    };
  },
  concession: { field: "stream_options", value: undefined },

  read(event) {
    const choice = valueAt(event, "choices", "0");
    const usage = valueAt(event, "usage");
    const refusal = textAt(choice, "delta", "refusal");
    return {
      model: textAt(event, "model"),
      text: textAt(choice, "delta", "content") ?? refusal,
      thinking: textAt(choice, "delta", "reasoning_content") ?? textAt(choice, "delta", "reasoning"),
      usage: {
        inputTokens: numberAt(usage, "prompt_tokens"),
        outputTokens: numberAt(usage, "completion_tokens"),
        cachedTokens: numberAt(usage, "prompt_tokens_details", "cached_tokens"),
      },
      end: refusal ? "refusal" : textAt(choice, "finish_reason"),
    };
  },
  badEnds: ["length", "content_filter", "refusal", "tool_calls", "error"],
};
