// Steps for a fake `claude`, in the shape of the real one's stream.
const line = (event) => ({ say: JSON.stringify(event) });

export const SESSION = "e0b0374f-c021-47d7-b046-64a087865649";
export const READER = { permissions: ["read-only", "edit"] };

export const init = (session_id = SESSION) => line({ type: "system", subtype: "init", session_id, model: "big" });
export const retry = (error_status) =>
  line({ type: "system", subtype: "api_retry", error_status, retry_delay_ms: 700 });
export const reply = (id, content, usage) => line({ type: "assistant", message: { id, content: [content], usage } });
export const says = (text) => reply("words", { type: "text", text });
export const calls = (name, usage) => reply(name, { type: "tool_use", name, input: { file: "a" } }, usage);
export const answers = (result) =>
  line({ type: "result", result, total_cost_usd: 0.25, usage: { input_tokens: 100, output_tokens: 20 } });
export const limited = line({ type: "result", is_error: true, api_error_status: 429, result: "Slow down" });
export const never = { gate: "never" };
