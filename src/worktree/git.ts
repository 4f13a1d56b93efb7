import { delimiter, dirname } from "node:path";
import { systemCodeOf } from "../base/errors.ts";
import { oneLine, shorten } from "../base/text.ts";
import { isGitStub } from "../platform/git-stub.ts";
import { findProgram } from "../settings/find-program.ts";
import { projectFolders } from "../settings/known-folders.ts";
import { type Env, isWithin, pathsOf } from "../settings/paths.ts";
import { foldersOnPath, machineVariables, withoutCallerVariables } from "../settings/variables.ts";

/** Hosts give up on a tool call after a minute or so, and the result must be stored before then. */
const TIMEOUT_MS = 15_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** These say where the person's own settings of git are. */
const OWN_CONFIG = /^(GIT_CONFIG_\w+|XDG_CONFIG_HOME)$/;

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
  const { redacted } = await import("../secrets/redactor.ts");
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

/** Never one that this project supplies, or another. */
export function findGit(root: string, env: Env): string | undefined {
  const projects = [root, ...projectFolders(pathsOf(env))];
  const PATH = foldersOnPath(env)
    .filter((folder) => !isGitStub(folder) && !projects.some((project) => isWithin(folder, project)))
    .join(delimiter);
  return findProgram("git", { PATH }, root);
}

/** Git works for any project from any process, and needs nothing of either. macOS finds its git by DEVELOPER_DIR. */
export function gitVariables(env: Env): Env {
  const projects = projectFolders(pathsOf(env));
  const isInProject = (path: string) => projects.some((project) => isWithin(path, project));
  return { ...machineVariables(env, isInProject), DEVELOPER_DIR: env.DEVELOPER_DIR };
}

export function guardedEnv(workTree: string, env: Env): Env {
  return {
    ...gitVariables(env),
    ...Object.fromEntries(Object.entries(withoutCallerVariables(env)).filter(([name]) => OWN_CONFIG.test(name))),
    GIT_CEILING_DIRECTORIES: dirname(workTree),
    GIT_NO_REPLACE_OBJECTS: "1",
    // A partial clone fetches a missing object with a program from its config. Older gits know only the second.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
  };
}
