import { dirname, join, parse } from "node:path";
import { exceeds } from "../../board/model/task.ts";
import type { LaunchRequest } from "../../hosts/launch/launcher.ts";
import { hostNamed } from "../../hosts/registry.ts";
import type { Settings } from "../../settings/config.ts";
import { findProgram, nodeProgram } from "../../settings/find-program.ts";
import { type Env, programPath, realTarget, tokenPath } from "../../settings/paths.ts";
import { foldersOnPath, pathVariable, withAdded, withoutCallerVariables } from "../../settings/variables.ts";
import { pathForProgram } from "../process/program-path.ts";
import type { Permit } from "./permit.ts";

/** All of a request that comes from the permit and the settings. With `toolsets`, the run gets our MCP server. */
export function baseRequest(
  permit: Permit,
  { runId, toolsets = [] }: { runId: string; toolsets?: string[] },
  userSettings: Settings,
): Omit<LaunchRequest, "prompt"> {
  const { settings, launcher, folder, level, shape } = permit;
  const identity = identityVariables(permit, runId, userSettings);
  const ours = {
    command: nodeProgram(userSettings.env),
    args: [programPath(), "mcp", "--toolsets", toolsets.join()],
    env: identity,
  };
  const servers = { ...configuredServers(permit, userSettings), ...(toolsets.length > 0 && { agentbridge: ours }) };
  const env = { ...withAdded(withoutCallerVariables(userSettings.env), permit.variables), ...identity };
  // With the server's token, a run would have the person's rights.
  const token = tokenPath(userSettings.paths);
  return {
    ...shape,
    ...{ runId, identity, version: permit.version, cwd: folder, original: permit.original, images: [], history: [] },
    ...{ ownVariables: Object.keys(settings.env ?? {}), repositorySettings: [], unapproved: [] },
    env: withOurProgram({ ...env, ...pathForProgram(permit, env) }, userSettings),
    compactAtPercent: userSettings.config.context.compactPercent,
    contextWindow: settings.contextWindow,
    needsWindow: userSettings.config.context.hardPercent !== undefined && !settings.contextWindow,
    effort: shape.effort ?? (launcher.lacks.effort ? undefined : settings.effort),
    args: settings.args ?? [],
    servers: launcher.lacks.mcp ? {} : servers,
    commands: exceeds(level, "plan") ? userSettings.config.allowedCommands : [],
    secretFiles: [...new Set([token, realTarget(token)])],
  };
}

/** ACP takes only the absolute path of a server's program. */
function configuredServers({ settings }: Permit, { env, paths }: Settings): LaunchRequest["servers"] {
  const { mcpServers = {}, protocol } = settings;
  if (protocol !== "acp") return mcpServers;
  const pathOf = (command: string) => findProgram(command, { ...env, ...settings.env }, paths.home) ?? command;
  return Object.fromEntries(
    Object.entries(mcpServers).map(([name, server]) => [name, { ...server, command: pathOf(server.command) }]),
  );
}

function identityVariables(
  { agent, host, level, settings, command = "" }: Permit,
  runId: string,
  { paths, env }: Settings,
): Record<string, string> {
  // Codex hands its MCP servers only the variables that are named.
  const { CONSTITUTION_FILE } = { ...env, ...settings.env };
  return {
    ...(CONSTITUTION_FILE && { CONSTITUTION_FILE }),
    AGENTBRIDGE_HOME: paths.data,
    AGENTBRIDGE_CONFIG: paths.config,
    AGENTBRIDGE_AGENT: agent,
    AGENT_BRIDGE_NAME: agent,
    AGENT_ID: agent,
    AGENTBRIDGE_SESSION: runId,
    // A configured command may be a host's program, which must not be taken for a host that the run has started.
    AGENTBRIDGE_RUN_HOST: (host ?? hostNamed(parse(command).name))?.name ?? "command",
    AGENTBRIDGE_PERMISSIONS: level,
  };
}

/** The prompt names `agentbridge`, which a checkout that was never installed does not put on PATH. */
function withOurProgram(env: Env, { paths }: Settings): Env {
  if (findProgram("agentbridge", env, paths.home)) return env;
  return { ...env, ...pathVariable([...foldersOnPath(env), join(dirname(programPath()), "bin")], env) };
}
