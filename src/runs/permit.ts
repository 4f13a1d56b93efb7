import { realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";
import { exceeds, LEVELS, type Level, lowerOf } from "../board/task.ts";
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/registry.ts";
import { type AgentConfig, type Config, hostOf } from "../settings/config.ts";
import { isKnownFolder, notKnown } from "../settings/known-folders.ts";
import { type Env, expandHome, isWithin, type Paths } from "../settings/paths.ts";

export interface Surroundings {
  config: Config;
  paths: Paths;
  env: Env;
}

/** What the board asks for. It comes from the data folder, so none of it is trusted. */
export interface Wish {
  agent: string;
  workTree: string | undefined;
  permissions: Level;
}

/** A launch that the user's settings allow. */
export interface Permit {
  agent: string;
  settings: AgentConfig;
  /** The host that the program is. Absent for a configured command. */
  host?: Host;
  program: string;
  folder: string;
  level: Level;
}

/** Checks a launch against the ceiling and the known folders. A string is the reason why it cannot happen. */
export function permit({ agent, workTree, permissions }: Wish, surroundings: Surroundings): Permit | string {
  const { config, paths } = surroundings;
  const found = programOf(agent, surroundings);
  if (typeof found === "string") return found;
  const { settings, host, program } = found;
  if (workTree === undefined) return "the task has no project, so there is no folder to run in";

  const wanted = lowerOf(permissions, config.ceiling);
  const level = levelWithin(wanted, settings.permissions ?? (host?.launcher ? LEVELS : ["edit", "full"]));
  if (!level) return `${agent} is not declared to run at the ${wanted} level ("permissions" in config.json)`;

  const folder = realPath(workTree);
  if (!folder || !statSync(folder).isDirectory()) return `the folder ${workTree} no longer exists`;
  if (!isKnownFolder(folder, paths) && !isInWorkspace(folder, surroundings)) return notKnown(folder);
  if (exceeds(level, "plan") && holdsSettings(folder, surroundings)) {
    return `${folder} holds user-level settings, so only a read-only run may start there`;
  }
  return { agent, settings, host, program, folder, level };
}

/** What launches an agent. A string is the reason why nothing does. */
export function programOf(
  agent: string,
  { config, paths, env }: Surroundings,
): Pick<Permit, "settings" | "host" | "program"> | string {
  const settings = config.agents.get(agent) ?? {};
  const host = hostOf(agent, config);
  const command = settings.command ?? host?.launcher?.program;
  if (settings.enabled === false) return `${agent} is disabled in config.json`;
  if (!command) return `no command for ${agent} is set in config.json`;
  // A courier that an MCP server started may have little on its PATH.
  const recorded = settings.command ? undefined : config.wired[host?.name ?? ""]?.program;
  const find = (name: string) => findProgram(name, { ...env, ...settings.env }, paths.home);
  const program = find(command) ?? (recorded && find(recorded));
  return program ? { settings, host, program } : `the program ${command} was not found`;
}

function levelWithin(wanted: Level, possible: readonly Level[]): Level | undefined {
  // Planning changes nothing either, so a command that can only read may plan.
  return LEVELS.findLast((level) => possible.includes(level) && !exceeds(level, wanted));
}

/** A workspace as wide as the home folder is not meant to open the settings folders in it. */
function isInWorkspace(folder: string, surroundings: Surroundings): boolean {
  const { config, paths } = surroundings;
  const around = settingsPaths(surroundings).filter((path) => isWithin(folder, path));
  return config.workspaces
    .flatMap((workspace) => realPath(expandHome(workspace, paths.home)) ?? [])
    .some((workspace) => isWithin(folder, workspace) && around.every((path) => isWithin(workspace, path)));
}

function holdsSettings(folder: string, surroundings: Surroundings): boolean {
  return [...bothSpellings(surroundings.paths.home), ...settingsPaths(surroundings)].some((path) =>
    isWithin(path, folder),
  );
}

/** A run that could edit these could give itself any permission. */
function settingsPaths({ paths, env }: Surroundings): string[] {
  const ofHosts = HOSTS.flatMap(({ settings }) =>
    settings ? [join(paths.home, settings.folder), env[settings.variable ?? ""] || []].flat() : [],
  );
  return [paths.trusted, paths.config, ...ofHosts].flatMap(bothSpellings);
}

function bothSpellings(path: string): string[] {
  return [path, realPath(path) ?? path];
}

/** Relative entries of PATH are skipped: they would let a repository supply the program. */
export function findProgram(command: string, env: Env, home: string): string | undefined {
  const path = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute).join(delimiter);
  const name = command.startsWith("~") ? expandHome(command, home) : command;
  if (!isAbsolute(name) && (path === "" || /[/\\]/.test(name))) return undefined;
  return which.sync(name, { path, nothrow: true }) ?? undefined;
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}
