import type { Level } from "../board/task.ts";
import { addedContext, parseHookInput } from "./hook-format.ts";
import { type Host, type RunReport, textAt } from "./host.ts";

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
  // At a stop, added context continues the turn without the "stop hook problem" notice that a block shows the user.
  hook: { parse: parseHookInput, reply: addedContext },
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
