/** The OpenAI Chat Completions API, streamed. `server.js` says what a format has to provide. */
export const openaiChat = {
  path: /^\/v1\/chat\/completions$/,

  errors: {
    401: { error: { message: "Incorrect API key provided.", type: "invalid_request_error", code: "invalid_api_key" } },
    429: { error: { message: "Rate limit reached for requests.", type: "requests", code: "rate_limit_exceeded" } },
  },

  read: (body) => ({
    hasTools: body.tools?.length > 0,
    messages: body.messages.map(({ role, content, tool_call_id }) => ({
      role,
      call: tool_call_id,
      text: typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("\n"),
    })),
  }),

  events({ id, text, call, tokens = 10 }, { model }) {
    const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const delta = call ? { tool_calls: [{ index: 0, id, type: "function", function: called }] } : { content: text };
    const chunk = (choice) => ({ id, object: "chat.completion.chunk", model, choices: [{ index: 0, ...choice }] });
    const usage = { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 };
    return [
      chunk({ delta: { role: "assistant", ...delta } }),
      { ...chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" }), usage },
      "[DONE]",
    ];
  },
};
