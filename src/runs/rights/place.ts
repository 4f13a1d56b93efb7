// The folders in which a run may start.

import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { noteUnlessMissing } from "../../base/faults.ts";
import { exceeds, type Level } from "../../board/model/task.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import { HOSTS } from "../../hosts/registry.ts";
import type { Settings } from "../../settings/config.ts";
import { isKnownFolder, notKnown } from "../../settings/known-folders.ts";
import { expandHome, isWithin } from "../../settings/paths.ts";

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
