import { devNull } from "node:os";
import { resolve } from "node:path";
import { BridgeError } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import type { Env } from "../settings/paths.ts";
import { findGit, GUARDS, guardedEnv } from "./git.ts";
import { isObjectId } from "./head.ts";
import { filtersToTurnOff, overriding, settingsIn } from "./named-programs.ts";
import { fromRaw, gitRunner, type RunGit } from "./run-git.ts";

export interface Repository {
  workTree: string;
  program: string;
  env: Env;
  objects: string;
  objectFormat: "sha1" | "sha256";
  /** Absent before the first commit. */
  head?: string;
  /** The filters that are set up, and that `git` does not run. */
  filtersOff: string[];
  /**
   * Git with the repository's own config, which an agent may have written. Hooks and filters are off, but diff and merge
   * drivers are not. So whatever compares or merges content goes through another git.
   */
  git: RunGit;
}

/** `gitFolder` is for a worktree whose `.git` file an agent may have changed. */
export async function openRepository(workTree: string, env: Env, gitFolder?: string): Promise<Repository> {
  const program = findGit(workTree, env);
  if (!program) throw gitIsMissing();
  const guarded: Env = { ...guardedEnv(workTree, env), ...(gitFolder && { GIT_DIR: gitFolder }) };
  const git = gitRunner(program, [...GUARDS, "-c", `core.hooksPath=${devNull}`], workTree, guarded);
  const [where, head, listing] = await Promise.all([
    git(["rev-parse", "--show-object-format", "--git-path", "objects"]),
    git(["rev-list", "-1", "--ignore-missing", "HEAD", "--"]),
    git(["config", "-z", "--list", "--show-scope"]),
  ]).catch((error) => {
    if (!/not a git repository|ENOENT/.test(error.message)) throw error;
    throw notARepository(workTree);
  });
  const settings = settingsIn(listing);
  const filtersOff = filtersToTurnOff(settings);
  const overrides = overriding(settings, filtersOff, Number(guarded.GIT_CONFIG_COUNT ?? 0));
  return {
    workTree,
    program,
    env,
    objects: resolve(workTree, fromRaw(where.slice(where.indexOf("\n") + 1, -1))),
    objectFormat: where.startsWith("sha256") ? "sha256" : "sha1",
    head: [head.trim()].find(isObjectId),
    filtersOff,
    git: (args, options) => git(args, { ...options, env: { ...options?.env, ...overrides } }),
  };
}

export function gitIsMissing(): BridgeError {
  return new BridgeError("FAILED", "git was not found on PATH.", "Install git 2.38 or later.");
}

export function notARepository(folder: string): BridgeError {
  return new BridgeError(
    "BAD_INPUT",
    `${printable(folder)} is not in a git repository.`,
    "Go to a folder that is, or run `git init` there. No commit is needed.",
  );
}
