// Where worktrees and the record of tasks' code lie. Not in the data folder, which any sandboxed agent can write, nor under
// `.git`, where hosts refuse to.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { noteUnlessMissing } from "../base/faults.ts";
import { replaceFile } from "../system/files.ts";
import { type Env, isWithin, type Paths, realTarget } from "./paths.ts";

/** The first process to need it settles where it is, since hooks and MCP servers do not all get `XDG_STATE_HOME`. */
export function stateFolder({ env, paths }: { env: Env; paths: Paths }): string {
  const { XDG_STATE_HOME: state = "" } = env;
  const usual = join(isAbsolute(state) ? state : join(paths.home, ".local", "state"), "agentbridge");
  const folder = settledFolder(paths) ?? realTarget(usual);
  return isWithin(folder, realTarget(paths.data)) ? realTarget(join(paths.trusted, "state")) : folder;
}

/** The same, made if need be. */
export function ensureStateFolder(settings: { env: Env; paths: Paths }): string {
  const { paths } = settings;
  const folder = stateFolder(settings);
  for (const made of [worktreesIn(folder), paths.trusted]) mkdirSync(made, { recursive: true, mode: 0o700 });
  if (settledFolder(paths) !== folder)
    replaceFile(notePath(paths), (temporary) => writeFileSync(temporary, folder, { mode: 0o600, flush: true }));
  return folder;
}

export function worktreesIn(state: string): string {
  return join(state, "worktrees");
}

/** Undefined until a worktree has been made. */
export function worktreesFolder(paths: Paths): string | undefined {
  const state = settledFolder(paths);
  return state && worktreesIn(state);
}

export function isOurWorktree(folder: string, paths: Paths): boolean {
  return dirname(folder).endsWith("worktrees") && dirname(folder) === worktreesFolder(paths);
}

function notePath({ trusted }: Paths): string {
  return join(trusted, "state-folder");
}

function settledFolder(paths: Paths): string | undefined {
  try {
    return [readFileSync(notePath(paths), "utf8").trim()].find(isAbsolute);
  } catch (error) {
    noteUnlessMissing("reading where the worktrees are", error);
    return undefined;
  }
}
