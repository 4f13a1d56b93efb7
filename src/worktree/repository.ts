import { devNull } from "node:os";
import { resolve } from "node:path";
import { BridgeError } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import type { Env } from "../settings/paths.ts";
import { findGit, GUARDS, guardedEnv } from "./git.ts";
import { isObjectId } from "./head.ts";
import { entriesOf, fromRaw, gitRunner, type RunGit } from "./run-git.ts";

export interface Repository {
  workTree: string;
  program: string;
  env: Env;
  objects: string;
  objectFormat: "sha1" | "sha256";
  /** Absent before the first commit. */
  head?: string;
  /**
   * Git with the repository's own config, which an agent may have written. Hooks are off, but filters are not, so this
   * is only for commands that list names or move refs. Whatever touches content goes through an `IsolatedGit`.
   */
  git: RunGit;
}

export async function openRepository(workTree: string, env: Env): Promise<Repository> {
  const program = findGit(workTree, env);
  if (!program) throw new BridgeError("FAILED", "git was not found on PATH.", "Install git 2.31 or later.");
  const guarded = guardedEnv(workTree, env);
  const git = gitRunner(program, [...GUARDS, "-c", `core.hooksPath=${devNull}`], workTree, guarded);
  const where = await git(["rev-parse", "--show-object-format", "--git-path", "objects"]).catch((error) => {
    if (!/not a git repository|ENOENT/.test(error.message)) throw error;
    throw notARepository(workTree);
  });
  const [head, settings] = await Promise.all([
    git(["rev-list", "-1", "--ignore-missing", "HEAD", "--"]),
    git(["config", "-z", "--list", "--name-only"]),
  ]);
  const withoutHooks = hooksOff(entriesOf(settings).map(fromRaw), Number(guarded.GIT_CONFIG_COUNT ?? 0));
  return {
    workTree,
    program,
    env,
    objects: resolve(workTree, fromRaw(where.slice(where.indexOf("\n") + 1, -1))),
    objectFormat: where.startsWith("sha256") ? "sha256" : "sha1",
    head: [head.trim()].find(isObjectId),
    git: (args, options) => git(args, { ...options, env: withoutHooks }),
  };
}

export function notARepository(folder: string): BridgeError {
  return new BridgeError(
    "BAD_INPUT",
    `${printable(folder)} is not in a git repository.`,
    "Go to a folder that is, or run `git init` there. No commit is needed.",
  );
}

/** Newer gits also take hooks from the config, whatever `core.hooksPath` says. `-c` cannot spell every name. */
function hooksOff(settings: string[], taken: number): Env {
  const hooks = settings.flatMap((name) => /^(hook\..*)\.event$/s.exec(name)?.[1] ?? []);
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(taken + hooks.length)],
    ...hooks.flatMap((hook, index) => [
      [`GIT_CONFIG_KEY_${taken + index}`, `${hook}.enabled`],
      [`GIT_CONFIG_VALUE_${taken + index}`, "false"],
    ]),
  ]);
}
