import { existsSync, mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { BridgeError } from "../base/errors.ts";
import { noting } from "../base/faults.ts";
import { printable } from "../base/text.ts";
import { type Env, realTarget } from "../settings/paths.ts";
import { sleep } from "../system/files.ts";
import { capture, filesOf } from "./capture.ts";
import { gitFolderOf } from "./head.ts";
import { AUTHOR_EMAIL, type IsolatedGit, reading, withIsolatedGit, withVariables, writing } from "./isolated-git.ts";
import { PRIVATE_FOLDER } from "./layout.ts";
import { openRepository, type Repository } from "./repository.ts";
import { entriesOf, fromRaw, toRaw } from "./run-git.ts";
import { gitStateOf, pathsBeside } from "./unsaved.ts";

/** The patch is held in memory, by a supervisor that must stay small. */
const MAX_PATCH_MEGABYTES = 16;
const ATTEMPTS = 6;

/** How a worktree began. */
export interface Base {
  /** Its files. */
  tree: string;
  /** Holds the git objects of those that were not committed. */
  objects: string;
  gitState: string;
}

/**
 * Makes a detached worktree at `folder` with what `workTree` holds now. What is uncommitted here is so there too: in a
 * commit, it would be among the repository's objects, and a branch made from it could be pushed.
 */
export async function addWorktree(workTree: string, folder: string, env: Env): Promise<{ base: Base }> {
  const repository = await openRepository(workTree, env);
  const target = resolve(folder);
  const start = repository.head ?? (await emptyCommit(repository));
  // Git's own checkout would run the repository's filters.
  await changeWorktrees(repository, "add", "--detach", "--no-checkout", target, start);
  try {
    // Git deletes this folder with the worktree.
    const objects = join(gitFolderOf(target), PRIVATE_FOLDER);
    mkdirSync(objects, { mode: 0o700 });
    const privately = (git: IsolatedGit) => writing(reading(git, [repository.objects]), objects);
    const { tree } = await withIsolatedGit(repository, (git) =>
      capture(repository, privately(git), { withSubmodules: true }),
    );
    const copy = await openRepository(target, env);
    await withIsolatedGit(copy, async (plain) => {
      const git = withVariables(privately(plain), { GIT_INDEX_FILE: join(gitFolderOf(target), "index") });
      await git(["read-tree", "--reset", "-u", tree]);
      await git(["read-tree", "--reset", start]);
    });
    return { base: { tree, objects, gitState: await gitStateOf(copy) } };
  } catch (error) {
    await removeWorktree(workTree, target, env).catch(noting("removing a worktree that could not be filled"));
    throw error;
  }
}

/** A worktree needs a commit, and this one holds nothing. */
async function emptyCommit({ git }: Repository): Promise<string> {
  const author = `agentbridge <${AUTHOR_EMAIL}> 0 +0000`;
  const input = `tree ${(await git(["mktree"])).trim()}\nauthor ${author}\ncommitter ${author}\n\nBefore the first commit\n`;
  return (await git(["hash-object", "-t", "commit", "-w", "--stdin"], { input })).trim();
}

interface Changes {
  /** For `git apply`. */
  patch: Buffer;
  files: string[];
  /** What is new there and not in the patch. `.git` stands for commits, staged changes and the like. */
  notInPatch: string[];
}

/** All that differs from `base`, committed or not. It writes nothing to the repository. */
export async function worktreeChanges(folder: string, base: Base, env: Env): Promise<Changes> {
  const repository = await openRepository(folder, env);
  return withIsolatedGit(repository, async (plain) => {
    const git = reading(plain, [base.objects]);
    const now = await capture(repository, git, { also: await filesOf(base.tree, git) });
    const diff = ["diff-tree", "-r", "--ignore-submodules=all"];
    const cutAt = MAX_PATCH_MEGABYTES * 1024 * 1024 + 1;
    const patch = await git([...diff, "--patch", "--binary", base.tree, now.tree], { cutAt });
    if (patch.length === cutAt) {
      const next = `Take the changes from ${printable(folder)} yourself.`;
      throw new BridgeError("FAILED", `The changes make a patch of more than ${MAX_PATCH_MEGABYTES} MB.`, next);
    }
    const files = entriesOf(await git([...diff, "-z", "--name-only", base.tree, now.tree])).map(fromRaw);
    const ofGit = (await gitStateOf(repository)) === base.gitState ? [] : [".git"];
    const notInPatch = [...pathsBeside([...now.files.keys()], folder).map(fromRaw), ...ofGit];
    return { patch: Buffer.from(patch, "latin1"), files, notInPatch };
  });
}

/** Deletes the worktree with all that is in it. A folder that is not a worktree of this repository is refused. */
export async function removeWorktree(workTree: string, folder: string, env: Env): Promise<void> {
  const repository = await openRepository(workTree, env);
  const target = realTarget(folder);
  const [, ...linked] = (await changeWorktrees(repository, "list", "--porcelain")).split("\n\n");
  const heading = `worktree ${toRaw(process.platform === "win32" ? target.replaceAll("\\", "/") : target)}\n`;
  // A symlink in the folder's place may lead to one of the user's own worktrees.
  const isLink = target !== join(realTarget(resolve(folder, "..")), basename(folder));
  if (isLink || !linked.some((entry) => entry.startsWith(heading))) {
    if (!existsSync(folder)) return;
    throw new BridgeError(
      "CONFLICT",
      `${printable(folder)} is not a linked worktree of ${printable(workTree)}.`,
      "Delete it yourself if nothing in it is needed.",
    );
  }
  // Git refuses a worktree whose `.git` file has been changed, but forgets one that has gone.
  await rm(target, { recursive: true, force: true, maxRetries: 3 });
  await changeWorktrees(repository, "remove", "--force", "--force", target);
}

/** Git takes no lock on its list of worktrees, and fails when it meets an entry that another git is half through. */
async function changeWorktrees({ git }: Repository, ...args: string[]): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await git(["worktree", ...args]);
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      await sleep(attempt * 50 * Math.random());
    }
  }
}
