import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { noteUnlessMissing } from "../../base/faults.ts";
import { exceeds, LEVELS, type Level, lowerOf } from "../../board/model/task.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import { HOSTS } from "../../hosts/registry.ts";
import type { Settings } from "../../settings/config.ts";
import { isKnownFolder, notKnown } from "../../settings/known-folders.ts";
import { expandHome, isWithin } from "../../settings/paths.ts";
import { absenceOf, isRefusal, type Runner, runnerOf } from "./runner.ts";

/** What the board asks for. It comes from the data folder, so none of it is trusted. */
interface RunRequest {
  agent: string;
  workTree: string | undefined;
  permissions: Level;
}

/** A launch that the user's settings allow. */
export interface Permit extends Runner {
  folder: string;
  level: Level;
}

/** Checks a wake against the ceiling and the known folders. A string is the reason why it cannot happen. */
export function permit({ agent, workTree, permissions }: RunRequest, settings: Settings): Permit | string {
  const runner = programOf(agent, settings);
  if (typeof runner === "string") return runner;
  if (workTree === undefined) return "the task has no project, so there is no folder to run in";

  const wanted = lowerOf(permissions, settings.config.ceiling);
  // Planning changes nothing either, so a command that can only read may plan.
  const level = LEVELS.findLast((level) => runner.levels.includes(level) && !exceeds(level, wanted));
  if (!level) {
    return runner.launcher.lacks[wanted]
      ? `${agent} cannot be held to the ${wanted} level`
      : `${agent} is not declared to run at the ${wanted} level ("permissions" in config.json)`;
  }
  const place = placeFor(workTree, workTree, level, settings);
  return typeof place === "string" ? place : { ...runner, ...place, level };
}

/** What launches an agent for a task that was sent. A string is the reason why nothing does. */
export function programOf(agent: string, settings: Settings): Runner | string {
  const runner = runnerOf(agent, settings);
  if (isRefusal(runner)) return runner.reason;
  const isMute = runner.launcher.lacks.wake !== undefined;
  return (
    absenceOf(runner)?.reason ?? (isMute ? `a run of ${agent} cannot reach the board, and can only be asked` : runner)
  );
}

/** The real path of a folder in a work tree, if a run may start there. A string is the reason why none may. */
export function placeFor(workTree: string, cwd: string, level: Level, settings: Settings): { folder: string } | string {
  if (isFar(workTree)) return `the folder ${workTree} is on another machine`;
  const [root, folder] = [workTree, cwd].map(realPath);
  if (!root || !folder || !statSync(folder).isDirectory())
    return `the folder ${root ? cwd : workTree} no longer exists`;
  if (!isWithin(folder, root)) return `${folder} is outside ${root}`;
  if (!isKnownFolder(root, settings.paths) && !isInWorkspace(root, settings)) return notKnown(root);
  if (exceeds(level, "plan") && holdsSettings(root, settings)) {
    return `${root} holds user-level settings, so only a read-only run may start there`;
  }
  return { folder };
}

/** A workspace as wide as the home folder is not meant to open the settings folders in it. */
export function isInWorkspace(folder: string, settings: Settings): boolean {
  const { config, paths } = settings;
  const around = settingsPaths(settings).filter((path) => isWithin(folder, path));
  return config.workspaces
    .flatMap((workspace) => realPath(expandHome(workspace, paths.home)) ?? [])
    .some((workspace) => isWithin(folder, workspace) && around.every((path) => isWithin(workspace, path)));
}

function holdsSettings(folder: string, settings: Settings): boolean {
  return [...bothSpellings(settings.paths.home), ...settingsPaths(settings)].some((path) => isWithin(path, folder));
}

/** A run that could edit these could give itself any permission. */
function settingsPaths({ paths, env }: Settings): string[] {
  const ofHosts = HOSTS.flatMap(({ settings }) =>
    settings ? [join(paths.home, settings.folder), env[settings.variable ?? ""] || []].flat() : [],
  );
  return [paths.trusted, paths.config, ...ofHosts].flatMap(bothSpellings);
}

function bothSpellings(path: string): string[] {
  return [path, realPath(path) ?? path];
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    noteUnlessMissing("finding a run's folder", error);
    return undefined;
  }
}
