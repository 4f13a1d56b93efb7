/** The Anthropic Messages API, streamed. `server.js` says what a format has to provide. */
export const anthropicMessages = {
  path: /^\/v1\/messages$/,

  errors: {
    401: { type: "error", error: { type: "authentication_error", message: "invalid x-api-key" } },
    429: { type: "error", error: { type: "rate_limit_error", message: "This request would exceed your rate limit." } },
  },

  read: (body, headers) => ({
    conversation: headers["x-claude-code-session-id"],
    hasTools: body.tools?.length > 0,
    messages: body.messages.flatMap(({ role, content }) =>
      blocksOf(content).map((block) =>
        block.type === "tool_result"
          ? { role: "tool", call: block.tool_use_id, text: textOf(block.content) }
          : { role, text: block.text ?? JSON.stringify(block.input) ?? "" },
      ),
    ),
  }),

  events({ id, text, call, tokens = 10 }, body) {
    const usage = { input_tokens: tokens, output_tokens: 10 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [], usage };
    const [content_block, delta] = call
      ? [
          { type: "tool_use", id, name: call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

function blocksOf(content = []) {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function textOf(content) {
  return blocksOf(content)
    .map(({ text }) => text ?? "")
    .join("\n");
}
