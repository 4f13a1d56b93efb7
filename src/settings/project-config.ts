import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ProjectConfig, Settings } from "./config.ts";
import { formerPaths } from "./known-folders.ts";
import { expandHome, isWithin, realTarget } from "./paths.ts";

/**
 * The key under which `config.json` has the project whose main checkout is `root`. It is found after a move too, or the
 * check would be off without a word. `formerRoots` are the board's, and so count only where nothing is left.
 */
export function projectKey(root: string, { config, paths }: Settings, formerRoots: string[] = []): string | undefined {
  const keys = Object.keys(config.projects).map((key) => ({
    key,
    path: realTarget(expandHome(key.trim(), paths.home)),
  }));
  const own = keys.find(({ path }) => path === root) ?? keys.find(({ path }) => isPartOf(path, root));
  if (own || keys.length === 0) return own?.key;
  const former = [...formerPaths(root, paths), ...formerRoots.filter((path) => !existsSync(path))];
  return keys.find(({ path }) => former.includes(path))?.key;
}

/** A folder of the checkout, and of no other inside it, can only mean that checkout. */
function isPartOf(folder: string, root: string): boolean {
  if (!isWithin(folder, root)) return false;
  return folder === root || (!existsSync(join(folder, ".git")) && isPartOf(dirname(folder), root));
}

export function projectConfig(root: string, settings: Settings, formerRoots?: string[]): ProjectConfig {
  return settings.config.projects[projectKey(root, settings, formerRoots) ?? ""] ?? {};
}
