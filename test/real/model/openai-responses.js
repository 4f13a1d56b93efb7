import { openaiChat } from "./openai-chat.js";

/** The OpenAI Responses API, streamed. `server.js` says what a format has to provide. */
export const openaiResponses = {
  path: /^\/v1\/responses$/,

  errors: openaiChat.errors,

  read: (body) => ({
    conversation: body.prompt_cache_key,
    // The terminal UI offers its tools even when it only asks for a title.
    hasTools:
      [body, ...body.input].some(({ tools }) => tools?.length > 0) &&
      !textOf(body.input.at(-1).content).includes("single-line task title"),
    messages: body.input.map((item) =>
      item.type?.endsWith("_call_output")
        ? { role: "tool", call: item.call_id, text: textOf(item.output) }
        : { role: item.role ?? "assistant", text: item.input ?? textOf(item.content) },
    ),
  }),

  events({ id, text, call, tokens = 10 }) {
    const item = call
      ? { type: call.arguments ? "function_call" : "custom_tool_call", call_id: id, ...call }
      : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
    const usage = { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 };
    return [
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ];
  },
};

function textOf(content = []) {
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("\n");
}
