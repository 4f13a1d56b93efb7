import type { Level } from "../board/task.ts";
import { claudeWiring } from "./claude-wiring.ts";
import { denyPermission } from "./edits.ts";
import { addedContext, parseHookInput } from "./hook-format.ts";
import { type Env, type Host, type RunReport, textAt } from "./host.ts";

/**
 * No shell, since it would run every command that the user's own rules allow. The flags that ignore those rules also
 * ignore a login kept in the same file. The board is reached through our MCP server, and no other is loaded.
 */
const READ_ONLY = ["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config"];

const LEVEL_ARGS: Record<Level, string[]> = {
  "read-only": READ_ONLY,
  // Its plan mode blocks the MCP tools with which a run claims and finishes.
  plan: READ_ONLY,
  edit: ["--permission-mode", "acceptEdits", "--permission-prompts", "none"],
  full: ["--permission-mode", "bypassPermissions"],
};

export const claude: Host = {
  name: "claude",
  marks: (env) => Boolean(env.CLAUDECODE),
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  pidVariable: "CLAUDE_PID",
  sessionMarkers: [
    "CLAUDECODE",
    "AI_AGENT",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_MESSAGING_SOCKET",
    "CLAUDE_CODE_MESSAGING_TOKEN",
    "CLAUDE_ENV_FILE",
    "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PROJECT_DIR",
  ],
  client: /^claude-code$/,
  settings: { folder: ".claude", variable: "CLAUDE_CONFIG_DIR" },
  hook: {
    parse: parseHookInput,
    isBorrowed,
    // At a stop, added context continues the turn without the "stop hook problem" notice that a block shows the user.
    reply: (call, news) => (call.moment === "wake" ? { stderr: news.text, exitCode: 2 } : addedContext(call, news)),
    edits: { tools: ["Edit", "MultiEdit", "Write", "NotebookEdit"], warnsAt: "before-tool", refuse: denyPermission },
  },
  waker: { kind: "bell", title: "FileChanged hook" },
  wiring: claudeWiring,
  launcher: {
    program: "claude",
    args: ({ level, model, resume, server, commands }) => [
      ...["-p", "--output-format", "stream-json", "--verbose"],
      ...LEVEL_ARGS[level],
      ...(model ? ["--model", model] : []),
      ...(resume ? ["--resume", resume] : []),
      ...["--mcp-config", JSON.stringify({ mcpServers: { agentbridge: { type: "stdio", ...server } } })],
      ...["--allowedTools", "mcp__agentbridge", ...commands.map((command) => `Bash(${command} *)`)],
    ],
    read,
  },
};

/** Grok, Cursor, ZCode, Devin and VS Code load Claude Code's hook settings, and some imitate its variables. */
function isBorrowed(input: Record<string, unknown>, env: Env): boolean {
  const session = textAt(input, "session_id");
  // A real Claude Code started from one of them inherits their variables, but sets these two for itself.
  const isGenuine = Boolean(env.CLAUDECODE) && env.CLAUDE_CODE_SESSION_ID === session;
  if ("cursor_version" in input || "hookEventName" in input || (session && env.ZCODE_SESSION_ID === session))
    return true;
  return !isGenuine && Boolean(env.GROK_HOOK_EVENT || env.ZCODE_SESSION_ID || env.DEVIN_PROJECT_DIR || input.timestamp);
}

function read(event: Record<string, unknown>): RunReport {
  if (event.type === "system" && event.subtype === "init") return { conversation: textAt(event, "session_id") };
  if (event.type === "assistant") {
    const lastWords = textAt(event, "message", "content", "0", "text");
    return event.error === "rate_limit" ? { isRateLimited: true } : { lastWords };
  }
  if (event.type !== "result") return {};
  const denials = Array.isArray(event.permission_denials) ? event.permission_denials : [];
  const denied = denials.map((denial) => `${textAt(denial, "tool_name")} ${JSON.stringify(denial?.tool_input)}`);
  const text = textAt(event, "result") ?? textAt(event, "errors", "0");
  // `subtype` says "success" after an API error too.
  if (!event.is_error) return { lastWords: text, denied };
  return {
    error: text ?? "Claude Code reported an error.",
    isRateLimited: event.api_error_status === 429 || undefined,
    denied,
  };
}
