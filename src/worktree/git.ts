import { delimiter, dirname } from "node:path";
import { systemCodeOf } from "../board/errors.ts";
import { oneLine, shorten } from "../board/text.ts";
import { redacted } from "../secrets/redactor.ts";
import { findProgram } from "../settings/find-program.ts";
import { type Env, isWithin } from "../settings/paths.ts";

/** Hosts give up on a tool call after a minute or so, and the result must be stored before then. */
const TIMEOUT_MS = 15_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

export const GUARDS = ["--no-pager", "--work-tree=.", "-c", "core.fsmonitor="];

/**
 * None of these reads a file's content, so none runs a filter or a diff driver that the repository's config names, and
 * none writes, so none takes a lock or runs a hook. `status` and `diff` would.
 */
type Subcommand = "ls-files" | "ls-tree" | "rev-list";

/** Returns git's output, or throws an error whose message completes "The list may be incomplete: …". */
export type Git = (workTree: string, subcommand: Subcommand, ...args: string[]) => string;

/** Git for a repository that a sandboxed agent can write, to be run from outside the sandbox. */
export async function openGit(root: string, env: Env): Promise<Git> {
  const program = findGit(root, env);
  if (!program) throw new Error("git was not found");
  const { spawnSync } = await import("node:child_process");
  const deadline = Date.now() + TIMEOUT_MS;

  return (workTree, ...args) => {
    const { error, status, stdout, stderr } = spawnSync(program, [...GUARDS, ...args], {
      cwd: workTree,
      env: guardedEnv(workTree, env),
      stdio: ["ignore", "pipe", "pipe"],
      encoding: "utf8",
      timeout: Math.max(1, deadline - Date.now()),
      killSignal: "SIGKILL",
      maxBuffer: MAX_OUTPUT_BYTES,
      windowsHide: true,
    });
    if (status === 0) return stdout;
    if (systemCodeOf(error) === "ETIMEDOUT") throw new Error(`git took more than ${TIMEOUT_MS / 1000} s`);
    throw new Error(
      `git failed (${shorten(oneLine(systemCodeOf(error) ?? redacted(stderr, env)), 160) || "no message"})`,
    );
  };
}

/** Never one that the repository supplies. */
export function findGit(root: string, env: Env): string | undefined {
  const PATH = (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter((folder) => !isWithin(folder, root))
    .join(delimiter);
  return findProgram("git", { PATH }, root);
}

export function guardedEnv(workTree: string, env: Env): Env {
  return {
    // In a git hook, GIT_DIR and its like would point git at another repository or index.
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG_)/i.test(name))),
    GIT_CEILING_DIRECTORIES: dirname(workTree),
    GIT_NO_REPLACE_OBJECTS: "1",
    // A partial clone fetches a missing object with a program from its config. Older gits know only the second.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
  };
}
