// Sound conversations, for the properties to damage. A script has the agent's messages for each of our requests.
const update = (sessionUpdate, fields) => ({
  method: "session/update",
  params: { sessionId: "s", update: { sessionUpdate, ...fields } },
});
const permission = (id, toolCall) => ({
  id,
  method: "session/request_permission",
  params: {
    sessionId: "s",
    toolCall,
    options: ["allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind })),
  },
});
const models = {
  id: "m",
  category: "model",
  currentValue: "small",
  options: [{ group: "ours", options: [{ value: "large" }] }],
};
const modes = { currentModeId: "yolo", availableModes: [{ id: "default" }] };

export const ACP = {
  initialize: [{ result: { protocolVersion: 1, agentCapabilities: {}, agentInfo: { name: "gemini-cli" } } }],
  "session/new": [{ result: { sessionId: "s", configOptions: [models], modes } }],
  "session/set_config_option": [{ result: { configOptions: [models] } }],
  "session/set_mode": [{ result: {} }],
  "session/prompt": [
    update("agent_thought_chunk", { content: { type: "text", text: "[Retry 1/3] 429" } }),
    permission("p1", { toolCallId: "a", kind: "execute", title: "npm test", rawInput: { command: "npm test" } }),
    update("tool_call_update", { toolCallId: "a", status: "failed", content: [{ content: { text: "1 failed" } }] }),
    update("tool_call", { toolCallId: "b", kind: "edit", title: "Edit", locations: [{ path: "a.ts" }] }),
    permission("p2", { toolCallId: "b" }),
    update("usage_update", { used: 10, size: 100, cost: { amount: 0.5, currency: "USD" } }),
    update("agent_message_chunk", { content: { type: "text", text: "Hello" } }),
    update("tool_call_update", { toolCallId: "b", status: "completed" }),
    { result: { stopReason: "end_turn", usage: { inputTokens: 8, outputTokens: 2, totalTokens: 10 } } },
  ],
};

const news = (method, fields) => ({ method, params: { threadId: "t", ...fields } });
const last = { inputTokens: 8, outputTokens: 2, cachedInputTokens: 4, totalTokens: 10 };
const command = { type: "commandExecution", id: "a", command: "npm test" };
const trouble = {
  message: "Try again at Dec 31st, 2026 8:20 PM",
  codexErrorInfo: { responseStreamDisconnected: { httpStatusCode: 429 } },
};

export const CODEX = {
  initialize: [{ result: {} }],
  "config/read": [
    { result: { config: { sandbox_workspace_write: { writable_roots: ["/a"], network_access: false } } } },
  ],
  "experimentalFeature/list": [{ result: { data: [{ name: "network_proxy", enabled: true }] } }],
  "thread/start": [
    { result: { thread: { id: "t" }, model: "large", activePermissionProfile: { id: "agentbridge-run" } } },
  ],
  "turn/steer": [{ result: {} }],
  "turn/start": [
    { result: {} },
    news("turn/started"),
    news("error", { willRetry: true, error: trouble }),
    news("item/reasoning/summaryTextDelta", { delta: "Hmm" }),
    news("item/started", { item: command }),
    { id: 7, ...news("item/commandExecution/requestApproval", { itemId: "a", command: "/bin/sh -c 'npm test'" }) },
    news("item/completed", { item: { ...command, status: "declined", aggregatedOutput: "No" } }),
    news("item/completed", {
      item: { type: "mcpToolCall", id: "b", server: "s", tool: "t", result: { content: [{ text: "Done" }] } },
    }),
    news("thread/tokenUsage/updated", { tokenUsage: { last, total: { totalTokens: 10 }, modelContextWindow: 100 } }),
    news("account/rateLimits/updated", {
      rateLimits: { primary: { usedPercent: 5, windowDurationMins: 300, resetsAt: 1_800_000_000 } },
    }),
    news("item/agentMessage/delta", { itemId: "c", delta: "Hello" }),
    news("item/completed", { item: { type: "agentMessage", id: "c", text: "Hello" } }),
    news("turn/completed", { turn: { status: "completed", error: null } }),
  ],
};

export const OPENAI = [
  [
    { model: "large", choices: [{ delta: { reasoning_content: "Hmm" } }] },
    { choices: [{ delta: { content: "Hello", refusal: null }, finish_reason: "stop" }] },
    { choices: [], usage: { prompt_tokens: 8, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 4 } } },
  ],
  [{ choices: [{ delta: { content: "Hel" } }] }, { error: { code: 429, message: "Slow down" } }],
];

export const ANTHROPIC = [
  [
    { type: "message_start", message: { model: "large", usage: { input_tokens: 4, cache_read_input_tokens: 4 } } },
    { type: "content_block_delta", delta: { thinking: "Hmm" } },
    { type: "content_block_delta", delta: { text: "Hello" } },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 2 } },
    { type: "message_stop" },
  ],
  [{ type: "ping" }, { type: "error", error: { type: "rate_limit_error", message: "Slow down" } }],
];
