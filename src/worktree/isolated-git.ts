import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { DAY } from "../base/time.ts";
import { HAS_FILE_MODES } from "../platform/facts.ts";
import { canMakeSymlinks } from "../platform/links.ts";
import { type Env, pathsOf } from "../settings/paths.ts";
import { gitVariables } from "./git.ts";
import type { Repository } from "./repository.ts";
import { gitRunner, type RunGit, toRaw } from "./run-git.ts";

export const AUTHOR_EMAIL = "agentbridge@localhost";

export const HEAD = "ref: refs/heads/none\n";

/** These outrank every `.gitattributes`, so bytes go in and come out as they are. */
export const AS_ON_DISK = "* -text -crlf -filter -ident -working-tree-encoding !eol";

/**
 * Git on a repository's files and objects, from a temporary git folder with a config and an index of its own. It never
 * reads the repository's config, so no filter, hook, diff driver or remote that is named there can run.
 */
export type IsolatedGit = RunGit;

/** New objects go when its folder does, unless `writing` gives them a place. None goes into the repository. */
export async function withIsolatedGit<Result>(
  repository: Repository,
  use: (git: IsolatedGit) => Promise<Result>,
): Promise<Result> {
  const { program, workTree, objects, env } = repository;
  const folder = await privateFolder(pathsOf(env).trusted);
  try {
    // The work tree may be the home folder.
    await writeFile(join(folder, ".gitignore"), "*\n");
    for (const name of ["refs", "info", "objects/info"]) await mkdir(join(folder, name), { recursive: true });
    await writeFile(join(folder, "HEAD"), HEAD);
    await writeFile(join(folder, "config"), configOf(repository));
    await writeFile(join(folder, "info/attributes"), `${AS_ON_DISK} !diff\n`);
    await writeFile(join(folder, "objects/info/alternates"), `${objects}\n`);
    return await use(
      gitRunner(program, ownOptions(), workTree, {
        ...gitVariables(env),
        HOME: folder,
        XDG_CONFIG_HOME: folder,
        GIT_CONFIG_NOSYSTEM: "1",
        GIT_DIR: folder,
        GIT_WORK_TREE: ".",
      }),
    );
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** For a git with our own config. Where no symlink can be made, it writes a file that holds the target, as the person's does. */
export function ownOptions(): string[] {
  return ["--no-pager", ...(canMakeSymlinks() ? [] : ["-c", "core.symlinks=false"])];
}

/** The same git, with the objects in these folders as well. */
export function reading(git: IsolatedGit, folders: string[]): IsolatedGit {
  // Quoted, as a folder's name may hold the delimiter.
  const list = folders.map((folder) => `"${folder.replace(/["\\]/g, "\\$&")}"`).join(delimiter);
  return withVariables(git, { GIT_ALTERNATE_OBJECT_DIRECTORIES: list });
}

/** The same git, with `folder` in place of its own objects and the repository's. */
export function writing(git: IsolatedGit, folder: string): IsolatedGit {
  return withVariables(git, { GIT_OBJECT_DIRECTORY: folder });
}

export function withVariables(git: IsolatedGit, variables: Env): IsolatedGit {
  return (args, options) => git(args, { ...options, env: { ...variables, ...options?.env } });
}

export async function commitTree(git: IsolatedGit, tree: string, message: string): Promise<string> {
  return (await git(["commit-tree", tree], { input: toRaw(message) })).trim();
}

/** Those of a process that was killed, with the copies of files that are in them. */
export async function removeStaleGitFolders(trusted: string): Promise<void> {
  for (const name of existsSync(trusted) ? readdirSync(trusted).filter((name) => /^git-\w{6}$/.test(name)) : []) {
    const head = join(trusted, name, "HEAD");
    const isOld = (statSync(head, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) < Date.now() - DAY;
    // The settings may lie in a folder that also holds the user's own things.
    if (isOld && readFileSync(head, "utf8") === HEAD) await rm(join(trusted, name), { recursive: true, force: true });
  }
}

/** Sandboxed agents can write the temporary folder. Whoever cannot write the trusted one is in a sandbox as well. */
async function privateFolder(trusted: string): Promise<string> {
  try {
    await mkdir(trusted, { recursive: true, mode: 0o700 });
    return await mkdtemp(join(trusted, "git-"));
  } catch {
    return mkdtemp(join(tmpdir(), "agentbridge-git-"));
  }
}

/** Objects are for their owner alone, and always loose, so that snapshots can share them. Git for Windows refuses a size of 4g. */
export function configOf({ objectFormat }: Pick<Repository, "objectFormat">): string {
  return `[core]
repositoryFormatVersion = 1
fileMode = ${HAS_FILE_MODES}
precomposeUnicode = true
symlinks = true
longPaths = true
quotePath = false
sharedRepository = 0600
bigFileThreshold = 4095m
fsync = loose-object
fsyncMethod = batch
[extensions]
objectFormat = ${objectFormat}
[user]
name = agentbridge
email = ${AUTHOR_EMAIL}
`;
}
