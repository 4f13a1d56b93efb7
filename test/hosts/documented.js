// The hosts that cannot be run here, played from their documents: where each keeps its hooks, and what it sends them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";

const claudeLike = (event, cwd) => ({ session_id: "s-1", cwd, hook_event_name: event });
const inGroup = ([{ hooks }]) => hooks[0].command;
const contextOf = (reply) => reply.hookSpecificOutput.additionalContext;
const blockOf = (reply) => reply.decision === "block" && reply.reason;

/** `told` has the events at which the model gets text, each with how it is read from the reply. */
export const DOCUMENTED = {
  zcode: {
    file: ".zcode/cli/config.json",
    line(config, event) {
      const [{ type, command, args }] = config.hooks.events[event][0].hooks;
      return config.hooks.enabled && type === "process" && [command, ...args].join(" ");
    },
    input: (event, cwd) => ({ ...claudeLike(event, cwd), sessionId: "s-1", hookEventName: event }),
    told: { SessionStart: contextOf, UserPromptSubmit: contextOf, PostToolUse: contextOf, Stop: blockOf },
    silent: [["Stop", { stop_hook_active: true }]],
    server: [".zcode/cli/config.json", "mcp", "servers"],
  },
  cursor: {
    file: ".cursor/hooks.json",
    line: (config, event) => config.version === 1 && config.hooks[event][0].command,
    input: (event, cwd) => ({
      conversation_id: "s-1",
      hook_event_name: event,
      cursor_version: "3.0.0",
      workspace_roots: [cwd],
      ...(event === "stop" && { status: "completed", loop_count: 0 }),
    }),
    told: {
      sessionStart: (reply) => reply.additional_context,
      postToolUse: (reply) => reply.additional_context,
      stop: (reply) => reply.followup_message,
    },
    silent: [
      ["beforeSubmitPrompt"],
      ["stop", { loop_count: 1 }],
      ["stop", { status: "aborted" }],
      ["postToolUse", { transcript_path: "/cursor/agent-transcripts/s-0/subagents/s-1.jsonl" }],
    ],
    end: "sessionEnd",
    server: [".cursor/mcp.json", "mcpServers"],
    client: "cursor-vscode",
  },
  hermes: {
    file: ".hermes/config.yaml",
    line: (config, event) => config.hooks[event][0].command,
    input: (event, cwd) => ({ tool_name: null, tool_input: null, ...claudeLike(event, cwd), extra: {} }),
    told: { pre_llm_call: (reply) => reply.context },
    silent: [["post_tool_call"], ["on_session_end"], ["pre_llm_call", { extra: { platform: "subagent" } }]],
    end: "on_session_finalize",
    server: [".hermes/config.yaml", "mcp_servers"],
  },
  agy: {
    file: ".gemini/config/hooks.json",
    line: (config, event) => config.agentbridge[event][0].command,
    input: (event, cwd) => ({
      conversationId: "s-1",
      workspacePaths: [cwd],
      ...(event === "Stop" ? { terminationReason: "NO_TOOL_CALL" } : { invocationNum: 0 }),
    }),
    told: {
      PreInvocation: (reply) => reply.injectSteps[0].systemMessage.systemMessage,
      Stop: (reply) => reply.decision === "continue" && reply.reason,
    },
    silent: [["Stop", { terminationReason: "ERROR" }]],
    server: [".gemini/config/mcp_config.json", "mcpServers"],
  },
  grok: {
    file: ".grok/hooks/agentbridge.json",
    line: (config, event) => inGroup(config.hooks[event]),
    input: (event, cwd) => ({
      hookEventName: event.replace(/\B[A-Z]/g, "_$&").toLowerCase(),
      sessionId: "s-1",
      ...claudeLike(event, cwd),
      ...(event === "Stop" && { reason: "end_turn", stopHookActive: false }),
    }),
    env: { GROK_HOOK_EVENT: "post_tool_use", GROK_SESSION_ID: "s-1" },
    told: { PostToolUse: contextOf, Stop: blockOf },
    silent: [
      ["SessionStart"],
      ["UserPromptSubmit"],
      ["PreToolUse"],
      ["PostToolUse", { subagentType: "explore" }],
      ["Stop", { stopHookActive: true }],
      ["StopFailure", { error: "rate_limit" }],
      ["StopCancelled", { reason: "user_interrupt" }],
    ],
    end: "SessionEnd",
    server: [".grok/config.toml", "mcp_servers"],
    client: "grok-shell-agentbridge",
  },
  devin: {
    file: ".config/devin/config.json",
    line: (config, event) => inGroup(config.hooks[event]),
    input: (event) => claudeLike(event),
    env: { DEVIN_PROJECT_DIR: "/shop" },
    told: { SessionStart: contextOf, UserPromptSubmit: contextOf, PostToolUse: contextOf, Stop: blockOf },
    silent: [["Stop", { stop_hook_active: true }]],
    end: "SessionEnd",
    server: [".config/devin/mcp_config.json", "mcpServers"],
  },
};

export function readSettings(folder, file) {
  const parse = { toml: parseToml, yaml: parseYaml, json: JSON.parse }[file.split(".").at(-1)];
  return parse(readFileSync(join(folder, file), "utf8"));
}

/** Runs the hook that setup wrote for an event, or another `line`, as the host would. Returns the reply, if any. */
export async function fire(box, name, event, { fields, line } = {}) {
  const host = DOCUMENTED[name];
  const input = { ...host.input(event, box.project), ...fields };
  const command = line ?? host.line(readSettings(box.home, host.file), event);
  // Cursor and agy run the user's hooks in their settings folder.
  const cwd = name === "cursor" || name === "agy" ? box.home : box.project;
  const options = { input: JSON.stringify(input), env: host.env, cwd };
  const { code, stdout, stderr } = await box.spawn("/bin/sh", ["-c", command], options).ended;
  if (code !== 0 || stderr) throw new Error(`The hook of ${name} at ${event} exited with ${code}: ${stderr}`);
  return stdout ? JSON.parse(stdout) : undefined;
}
