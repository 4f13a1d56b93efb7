import { existsSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { noting } from "../../base/faults.ts";
import type { LaunchContext, LaunchRequest } from "../../hosts/launch/launcher.ts";
import { type Env, fromRoot } from "../../settings/paths.ts";
import { savedText } from "../../system/files.ts";
import { commonFolderOf } from "../../worktree/head.ts";
import { ownExcludesFile } from "../../worktree/own-excludes.ts";
import { isBlank, PLACEHOLDERS } from "../../worktree/placeholders.ts";
import { openRepository } from "../../worktree/repository.ts";
import { toRaw } from "../../worktree/run-git.ts";

/** Launches a host whose sandbox makes placeholders. Its git ignores them, and those that a kill leaves are removed. */
export async function amidPlaceholders(
  root: string | undefined,
  { cwd, env }: LaunchRequest,
  context: LaunchContext,
  launch: (context: LaunchContext) => Promise<void>,
): Promise<void> {
  const places = foldersUpTo(root ?? cwd, cwd).flatMap((folder) => PLACEHOLDERS.map((name) => join(folder, name)));
  // Another run's may be there now, and gone when this one's first command starts.
  const free = places.filter((path) => !existsSync(path) || isBlankAt(path));
  const patterns = root && (await patternsFor(free, root, env).catch(noting("reading what git ignores")));
  const ignoring = patterns ? gitSetting("core.excludesFile", context.file("excludes", patterns), env) : {};
  const own = [...free, ...(root ? [join(commonFolderOf(root), "config.lock")] : [])].filter(
    (path) => !existsSync(path),
  );
  let isKilled = false;
  const start: LaunchContext["start"] = (spec) => {
    const agent = context.start({ ...spec, env: { ...spec.env, ...ignoring } });
    const ended = agent.ended.then((exit) => {
      isKilled = exit.code === null;
      return exit;
    });
    return { ...agent, ended };
  };
  await launch({ ...context, start });
  // After any other end the host has removed its own, and what is there belongs to another sandbox.
  if (isKilled) for (const path of own.filter(isBlankAt)) rmSync(path, { force: true });
}

/** Inside the sandbox they are devices, at which `git add -A` gives up. The setting names one file, so it has the person's patterns too. */
async function patternsFor(paths: string[], root: string, env: Env): Promise<Buffer> {
  const file = await ownExcludesFile(await openRepository(root, env));
  const ours = paths.map((path) => `/${toRaw(fromRoot(path, root)).replace(/[[\]*?\\]/g, "\\$&")}`);
  return Buffer.from([file && existsSync(file) ? savedText(file, "latin1") : "", ...ours, ""].join("\n"), "latin1");
}

/** The variables that add it to those of `env`. */
function gitSetting(key: string, value: string, env: Env): Record<string, string> {
  const index = Number(env.GIT_CONFIG_COUNT || 0);
  return {
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: key,
    [`GIT_CONFIG_VALUE_${index}`]: value,
  };
}

function foldersUpTo(root: string, folder: string): string[] {
  return folder.length <= root.length ? [folder] : [folder, ...foldersUpTo(root, join(folder, ".."))];
}

function isBlankAt(path: string): boolean {
  return existsSync(path) && isBlank(lstatSync(path));
}
