import { join, resolve } from "node:path";
import { expandHome, pathsOf } from "../settings/paths.ts";
import type { Repository } from "./repository.ts";
import { fromRaw, idFrom } from "./run-git.ts";

/** The file with the patterns that the person has git ignore everywhere. Undefined if they have switched that off. */
export async function ownExcludesFile({ git, workTree, env }: Repository): Promise<string | undefined> {
  const home = env.HOME ?? pathsOf(env).home;
  const usual = join(env.XDG_CONFIG_HOME || join(home, ".config"), "git", "ignore");
  const named = fromRaw(await idFrom(git(["config", "--default", usual, "core.excludesFile"])));
  if (!named) return undefined;
  return named.startsWith("~") ? expandHome(named, home) : resolve(workTree, named);
}
