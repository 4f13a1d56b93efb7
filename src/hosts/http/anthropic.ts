import { textAt, valueAt } from "../common/host.ts";
import { numberAt } from "../launch/stream.ts";
import { type Api, messagesOf } from "./api.ts";

export const anthropic: Api = {
  path: "/messages",
  headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),

  body(request) {
    const { model, effort, systemPrompt } = request;
    const messages = messagesOf(request, ({ mediaType, data }) => ({
      type: "image",
      source: { type: "base64", media_type: mediaType, data: data.toString("base64") },
    }));
    return {
      model,
      system: systemPrompt,
      messages,
      output_config: effort && { effort },
      // The API requires a limit, and refuses one above the model's own.
      max_tokens: 32_000,
      stream: true,
    };
  },
  concession: { field: "max_tokens", value: 4096 },

  read(event) {
    const usage = valueAt(event, "message", "usage") ?? valueAt(event, "usage");
    const fresh = numberAt(usage, "input_tokens");
    const cachedTokens = numberAt(usage, "cache_read_input_tokens");
    const written = numberAt(usage, "cache_creation_input_tokens") ?? 0;
    return {
      model: textAt(event, "message", "model"),
      text: textAt(event, "delta", "text"),
      thinking: textAt(event, "delta", "thinking"),
      usage: {
        inputTokens: fresh === undefined ? undefined : fresh + written + (cachedTokens ?? 0),
        outputTokens: numberAt(usage, "output_tokens"),
        cachedTokens,
      },
      end: textAt(event, "delta", "stop_reason"),
      isLast: textAt(event, "type") === "message_stop",
    };
  },
  badEnds: ["max_tokens", "model_context_window_exceeded", "refusal", "tool_use", "pause_turn"],
};
