// What `codex exec` and `codex app-server` have in common: the settings for one run, and how they are asked.
import type { Level } from "../../board/task.ts";
import { isUuid } from "../host.ts";
import { configuredServers } from "./codex-files.ts";
import { readQuota } from "./codex-meters.ts";
import type { Launcher, LaunchRequest, McpServer } from "./launcher.ts";

const SERVER_SETTINGS = {
  default_tools_approval_mode: "approve",
  // Codex merges our table into the user's own, which may switch the server off.
  enabled: true,
  // Otherwise the turn starts without the tools of a server that is slow to start.
  required: true,
};

/** Codex wants a way to reach even a server that is off. It never uses these. */
const SWITCHED_OFF = {
  command: { command: "off", enabled: false },
  url: { url: "http://off.invalid", enabled: false },
};

export const CODEX = {
  program: "codex",
  hasSandbox: true,
  quota: { source: "its app-server", read: readQuota },
  measures: true,
  compacts: true,
  lacks: {
    "max-cost": "Codex reports no cost. Use --max-time.",
    harness: "Codex speaks only the Responses API. Use pi as the harness.",
  },
  // It would take anything else for a name, and start a new thread.
  isSession: isUuid,
  objection: ({ session, isEphemeral }) =>
    isEphemeral && session && !session.isFork
      ? "Codex saves every turn of a continued session. Add --fork, or leave out --ephemeral."
      : undefined,
} satisfies Partial<Launcher>;

export function isReadOnly(level: Level): boolean {
  return level === "read-only" || level === "plan";
}

/** Values for keys of its `config.toml`. `servers` replaces the request's own. */
export async function settingsOf(request: LaunchRequest, servers: Record<string, McpServer> = request.servers) {
  // It takes a number of tokens, and names its window only after the first request.
  const { compactAtPercent = 0, contextWindow = request.lastWindow ?? 0 } = request;
  const compactAt = Math.ceil((contextWindow * compactAtPercent) / 100);
  return {
    ...(compactAt > 0 && { model_auto_compact_token_limit: compactAt }),
    ...(request.effort && { model_reasoning_effort: request.effort }),
    ...(request.isOffline && { web_search: "disabled" }),
    // Their tools run outside the sandbox, like those of MCP servers.
    ...(isReadOnly(request.level) && { "features.plugins": false, "features.apps": false }),
    mcp_servers: await serverTables(request, servers),
    // The user's policy may keep the run's identity from its shell, which would then act as another session.
    "shell_environment_policy.set": request.identity,
  };
}

async function serverTables(request: LaunchRequest, servers: Record<string, McpServer>) {
  // The server that setup has added gets none of the run's variables, and so would act as somebody else.
  const tables: Record<string, object> = { agentbridge: SWITCHED_OFF.command };
  if (isReadOnly(request.level)) {
    for (const [name, key] of await configuredServers(request)) tables[name] = SWITCHED_OFF[key];
  }
  for (const [name, server] of Object.entries(servers)) {
    // Codex gives a server almost no environment, and the agents that ours starts need their logins.
    const forwarded = name === "agentbridge" && { env_vars: Object.keys(request.env) };
    tables[name] = { args: [], ...server, ...forwarded, ...SERVER_SETTINGS };
  }
  return tables;
}

/** For where Codex takes no system prompt. It gives the model the text of AGENTS.md in the same way. */
export function promptWithInstructions({ systemPrompt, prompt }: LaunchRequest): string {
  return systemPrompt ? `<instructions>\n${systemPrompt}\n</instructions>\n\n${prompt}` : prompt;
}
