// An ACP agent whose arguments are its steps. `?COMMAND` asks for leave to run that, and anything else is an agentbridge
// command. What came of each is added to the file $STEPS_LOG.
const { spawnSync } = require("node:child_process");
const { appendFileSync } = require("node:fs");
const { createInterface } = require("node:readline");

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const log = (entry) => appendFileSync(process.env.STEPS_LOG, `${JSON.stringify({ ...entry, at: Date.now() })}\n`);
const options = ["allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
const waiting = new Map();
let steps = process.argv.slice(2);

async function take(step, id) {
  if (!step.startsWith("?")) return log({ step, code: spawnSync("agentbridge", step.split(" ")).status });
  const toolCall = { toolCallId: id, kind: "execute", title: "Shell", rawInput: { command: step.slice(1) } };
  send({ id, method: "session/request_permission", params: { sessionId: "s1", toolCall, options } });
  const { outcome } = await new Promise((resolve) => waiting.set(id, resolve));
  log({ step, isAllowed: outcome.optionId === "allow_once" });
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, result } = JSON.parse(line);
  if (!method) return waiting.get(id)(result);
  if (method === "initialize") return send({ id, result: { protocolVersion: 1, agentCapabilities: {} } });
  if (method !== "session/prompt") return id === undefined || send({ id, result: { sessionId: "s1" } });
  for (const [index, step] of steps.entries()) await take(step, `call ${index}`);
  steps = [];
  const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "Done" } };
  send({ method: "session/update", params: { sessionId: "s1", update } });
  send({ id, result: { stopReason: "end_turn" } });
});
