// Fake hosts that publish what a test tells them to.
import { join } from "node:path";
import { HOST_INPUT } from "../launchers/recorded-host.js";
import { HOUR } from "../support/fixtures.js";

export const SESSION = "e0b0374f-c021-47d7-b046-64a087865649";

/** In Unix seconds, as hosts give a reset. */
export const inHours = (hours) => Math.floor((Date.now() + hours * HOUR) / 1000);
export const iso = (seconds) => new Date(seconds * 1000).toISOString();

/** A `codex` whose app-server gives this reply to a request for its limits, and whose runs print `lines`. */
export function codex(box, reply, lines = CODEX_ANSWER) {
  const state = box.write("codex.json", JSON.stringify({ reply, lines }));
  const script = `#!/usr/bin/env node
    const { reply, lines } = require(${JSON.stringify(state)});
    const { print, readPrompt } = require(${JSON.stringify(HOST_INPUT)});
    if (readPrompt({ "account/rateLimits/read": reply }).stdin) lines.forEach(print);`;
  box.write(join(box.bin, "codex"), script, 0o755);
}

const CODEX_ANSWER = [
  { type: "thread.started", thread_id: SESSION },
  { type: "item.completed", item: { id: "1", type: "agent_message", text: "Codex answers" } },
  { type: "turn.completed" },
];

export function used(usedPercent, resetsAt = inHours(2)) {
  return { result: { rateLimits: { limitId: "codex", primary: { usedPercent, windowDurationMins: 300, resetsAt } } } };
}

export const claudeLines = {
  start: { type: "system", subtype: "init", session_id: SESSION, model: "opus" },
  limit: (info) => ({ type: "rate_limit_event", rate_limit_info: info }),
  request: (tokens, more) =>
    [
      {
        type: "message_start",
        message: { id: `m${tokens}`, usage: { input_tokens: 10, cache_read_input_tokens: tokens - 20 } },
      },
      { type: "message_delta", usage: { input_tokens: null, output_tokens: 10 } },
    ].map((event) => ({ type: "stream_event", event, ...more })),
  toolResult: { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "1", content: "ok" }] } },
  result: { type: "result", is_error: false, result: "Claude answers", modelUsage: { opus: { contextWindow: 1000 } } },
};

/** Calls the status line as Claude Code would. */
export function statusLine(box, { tokens, session = "window-1", ...limits }, options) {
  const rate_limits = Object.fromEntries(
    Object.entries(limits).map(([name, [used_percentage, resets_at]]) => [name, { used_percentage, resets_at }]),
  );
  const context_window = { context_window_size: 1000, current_usage: tokens ? { input_tokens: tokens } : null };
  const input = JSON.stringify({ session_id: session, cwd: box.project, context_window, rate_limits });
  return box.run("statusline", { input, ...options });
}

export async function quotaOf(box, agent, options) {
  return (await box.json(["quota", agent], options)).quotas[0];
}
