// What `codex exec` and `codex app-server` have in common: the settings for one run, and how they are asked.
import type { Level } from "../../board/model/task.ts";
import { isUuid } from "../common/host.ts";
import type { Launcher, LaunchRequest, McpServer, Trouble } from "../launch/launcher.ts";
import { instructionsIn } from "../launch/repository-instructions.ts";
import { configuredServers, fileThatForbids, foldersAround } from "./files.ts";
import { readQuota } from "./meters.ts";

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
  leavesOut: true,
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

/** Codex loads nothing of a project that it does not trust: no settings, no rules, and no AGENTS.md either. */
export function withoutUnapproved(request: LaunchRequest): LaunchRequest | Trouble {
  const { unapproved, repositorySettings, cwd, session } = request;
  if (unapproved.length === 0) return request;
  const rules = !isReadOnly(request.level) && fileThatForbids(repositorySettings);
  if (rules) {
    const message = `Codex cannot leave out ${unapproved[0]?.name}, which is not approved, and still obey ${rules}. Have the user run \`agentbridge trust\`.`;
    return { code: "BAD_OPTION", message };
  }
  const folders = [...foldersAround(cwd), ...unapproved.map(({ folder }) => folder)];
  const projects = Object.fromEntries(folders.map((folder) => [folder, { trust_level: "untrusted" }]));
  // A thread keeps the instructions with which it began.
  const instructions = session ? "" : instructionsIn(cwd, ["AGENTS.override.md", "AGENTS.md"]);
  const systemPrompt = [instructions, request.systemPrompt].filter(Boolean).join("\n\n") || undefined;
  return { ...request, systemPrompt, args: [...request.args, ...settingArgs({ projects })] };
}

export function settingArgs(settings: object): string[] {
  return Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : ["-c", `${key}=${toml(value)}`],
  );
}

/** An inline TOML value. Its strings and lists are written as in JSON. */
function toml(value: unknown): string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return `{${pairs.map(([key, inner]) => `${JSON.stringify(key)}=${toml(inner)}`).join(",")}}`;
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
