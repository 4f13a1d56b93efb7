// What a run's session is opened with. As a server, Copilot CLI leaves some of the user's choices to its client.
import { join } from "node:path";
import { exceeds } from "../../board/model/task.ts";
import { textAt } from "../common/host.ts";
import { apiBase } from "../launch/endpoint.ts";
import type { LaunchRequest } from "../launch/launcher.ts";
import { homeOf } from "../launch/stand-in.ts";
import { listAt } from "../launch/stream.ts";
import { EDIT_TOOLS } from "./host.ts";
import { SHELL_CONTROLS, SHELLS, WEB_TOOLS } from "./rights.ts";

/** The server's replies to `user.settings.get` and `mcp.discover`. */
interface Users {
  settings: unknown;
  servers: unknown;
}

const BUILT_IN_SERVERS = ["github-mcp-server", "githubiq"];

export function sessionSettings(request: LaunchRequest, users: Users): object {
  const { cwd, env, level, session, systemPrompt, compactAtPercent } = request;
  const provider = providerOf(request);
  // A continued session keeps its model.
  const usual = (name: string) => (session ? undefined : textAt(users.settings, "settings", name, "value"));
  const servers = Object.entries(request.servers).map(([name, server]) => [
    name,
    { args: [], ...server, tools: ["*"] },
  ]);
  return {
    clientName: "agentbridge",
    workingDirectory: cwd,
    provider,
    model: request.model ?? (env.COPILOT_MODEL || env.COPILOT_PROVIDER_MODEL_ID || usual("model")),
    reasoningEffort: request.effort ?? (request.model || provider ? undefined : usual("effortLevel")),
    // It would silently drop the images for a model that it does not know.
    modelCapabilities: provider && request.images.length > 0 ? { supports: { vision: true } } : undefined,
    systemMessage: systemPrompt ? { mode: "append", content: systemPrompt } : undefined,
    infiniteSessions: compactAtPercent ? { backgroundCompactionThreshold: compactAtPercent / 100 } : undefined,
    mcpServers: Object.fromEntries(servers),
    envValueMode: "direct",
    excludedTools: excludedTools(request),
    enableSessionStore: request.isEphemeral ? false : undefined,
    // An organisation's policy holds at every level.
    enableManagedSettings: true,
    requestExtensions: false,
    requestPermission: true,
    hooks: true,
    streaming: true,
    ...(level === "full" ? { enableConfigDiscovery: true } : restrictions(request, users)),
  };
}

/** Without discovery it has the repository's instructions, but not its servers, plugins, agents and skills. */
function restrictions(request: LaunchRequest, users: Users): object {
  const { env, repositorySettings, servers } = request;
  const hooks = repositorySettings.filter(({ name }) => /hooks|settings/.test(name));
  const discovered = listAt(users.servers, "servers").flatMap((server) => textAt(server, "name") ?? []);
  return {
    enableConfigDiscovery: false,
    enableFileHooks: hooks.length > 0 && hooks.every(({ state }) => state !== "waiting"),
    disabledMcpServers: [...BUILT_IN_SERVERS, ...discovered].filter((name) => !Object.hasOwn(servers, name)),
    enableSkills: true,
    skillDirectories: [join(env.COPILOT_HOME || join(homeOf(request), ".copilot"), "skills")],
  };
}

/** This only spares the model calls that would be refused. */
function excludedTools({ level, isOffline }: LaunchRequest): string[] {
  return [
    ...(isOffline ? WEB_TOOLS : []),
    // It would start the programs that the repository names.
    ...(level === "full" ? [] : ["lsp"]),
    ...(exceeds(level, "plan") ? [] : [...EDIT_TOOLS, ...SHELLS, ...SHELL_CONTROLS]),
  ];
}

/** The server does not read the variables by which the user chooses a provider. */
function providerOf({ env, endpoint }: LaunchRequest): object | undefined {
  if (endpoint) {
    const baseUrl = endpoint.api === "anthropic" ? apiBase(endpoint).replace(/\/v1$/, "") : apiBase(endpoint);
    return { type: endpoint.api, baseUrl, apiKey: env[endpoint.keyVariable ?? ""] };
  }
  const text = (name: string) => env[`COPILOT_PROVIDER_${name}`] || undefined;
  if (!text("BASE_URL")) return undefined;
  const headers = (text("HEADERS") ?? "").split(/\n|\\n/).flatMap((line) => {
    const [, name, value] = /^\s*([^:\s]+)\s*:\s*(.*?)\s*$/.exec(line) ?? [];
    return name ? [[name, value]] : [];
  });
  return {
    type: text("TYPE"),
    baseUrl: text("BASE_URL"),
    apiKey: text("API_KEY"),
    apiKeyCommand: text("API_KEY_COMMAND"),
    bearerToken: text("BEARER_TOKEN"),
    wireApi: text("WIRE_API"),
    transport: text("TRANSPORT"),
    azure: text("AZURE_API_VERSION") && { apiVersion: text("AZURE_API_VERSION") },
    headers: Object.fromEntries(headers),
    modelId: text("MODEL_ID"),
    wireModel: text("WIRE_MODEL"),
    maxPromptTokens: Number(text("MAX_PROMPT_TOKENS")) || undefined,
    maxOutputTokens: Number(text("MAX_OUTPUT_TOKENS")) || undefined,
  };
}
