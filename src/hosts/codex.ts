import { codexWiring } from "./codex-wiring.ts";
import { denyPermission } from "./edits.ts";
import { contextOrBlock, parseHookInput } from "./hook-format.ts";
import { type Host, type LaunchRequest, type RunReport, textAt } from "./host.ts";

/** It arrives in the user's voice, so it holds nothing from the board. The hook at that prompt adds the items. */
const NUDGE =
  "Something waits for you on the agentbridge board. If it is not listed here, check the agentbridge inbox.";

const SERVER_SETTINGS = {
  default_tools_approval_mode: "approve",
  // Codex merges our table into the user's own, which may switch the server off.
  enabled: true,
  // Otherwise the turn starts without the tools of a server that is slow to start.
  required: true,
};

export const codex: Host = {
  name: "codex",
  marks: (env) => Boolean(env.CODEX_THREAD_ID),
  sessionVariable: "CODEX_THREAD_ID",
  sessionMarkers: ["CODEX_SESSION_ID", "CODEX_VERSION", "CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
  client: /^codex-mcp-client$/,
  mcpSessionKey: "threadId",
  settings: { folder: ".codex", variable: "CODEX_HOME" },
  hook: {
    parse: parseHookInput,
    isOwn: (input) =>
      "turn_id" in input ||
      input.transcript_path === null ||
      /rollout-[^/\\]*$/.test(textAt(input, "transcript_path") ?? ""),
    reply: contextOrBlock,
    edits: { tools: ["apply_patch"], warnsAt: "before-tool", refuse: denyPermission },
  },
  waker: {
    kind: "command",
    title: "codex queue",
    caveat: "An open Codex can be reached only once its hooks are trusted (/hooks) and it has had one prompt.",
    args: (session) => ["queue", "--thread", session, "--message", NUDGE],
  },
  wiring: codexWiring,
  launcher: {
    program: "codex",
    args: (request) => [
      ...["exec", "--json", "--skip-git-repo-check", "-c", "approval_policy=never"],
      ...levelArgs(request),
      ...(request.model ? ["-m", request.model] : []),
      ...["-c", `mcp_servers.agentbridge=${toml({ ...request.server, ...SERVER_SETTINGS })}`],
      // The user's policy may keep the run's identity from its shell, which would then act as another session.
      ...["-c", `shell_environment_policy.set=${toml(request.server.env)}`],
      // The flags above must come before `resume`, or they are reset.
      ...(request.resume ? ["resume", request.resume] : []),
      "-",
    ],
    read,
  },
};

function levelArgs({ level, dataFolder }: LaunchRequest): string[] {
  if (level === "full") return ["--dangerously-bypass-approvals-and-sandbox"];
  if (level === "edit") return ["-s", "workspace-write", "--add-dir", dataFolder];
  // Only this flag is sure to override the user's own sandbox settings. The board is then reached through MCP alone.
  // A command that one of the user's rules allows would run outside the sandbox.
  return ["-s", "read-only", "--ignore-rules"];
}

/** An inline TOML value. Its strings and lists are written as in JSON. */
function toml(value: unknown): string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${toml(inner)}`);
  return `{${pairs.join(",")}}`;
}

function read(event: Record<string, unknown>): RunReport {
  if (event.type === "thread.started") return { conversation: textAt(event, "thread_id") };
  if (event.type === "item.completed" && textAt(event, "item", "type") === "agent_message") {
    return { lastWords: textAt(event, "item", "text") };
  }
  // Plain `error` events can be mere warnings.
  if (event.type !== "turn.failed") return {};
  const error = textAt(event, "error", "message") ?? "Codex reported an error.";
  return { error, isRateLimited: /\b429\b|usage limit/i.test(error) || undefined };
}
