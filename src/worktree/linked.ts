import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { BridgeError } from "../board/errors.ts";
import { printable } from "../board/text.ts";
import { type Env, realTarget } from "../settings/paths.ts";
import { sleep } from "../store/files.ts";
import { capture, filesOf } from "./capture.ts";
import { gitFolderOf, isObjectId } from "./head.ts";
import { openRepository, type Repository } from "./repository.ts";
import { entriesOf, fromRaw, toRaw } from "./run-git.ts";
import { commitTree, inWorkshop } from "./workshop.ts";

/** The patch is held in memory, by a supervisor that must stay small. */
const MAX_PATCH_MEGABYTES = 16;
const ATTEMPTS = 6;

/** Makes a detached worktree at `folder` with what `workTree` holds now. `base` is the commit of that state. */
export async function addWorktree(workTree: string, folder: string, env: Env): Promise<{ base: string }> {
  const repository = await openRepository(workTree, env);
  const { head } = repository;
  const target = resolve(folder);
  const base = await inWorkshop(repository, "keep", async (workshop) => {
    const { tree } = await capture(repository, workshop, { withSubmodules: true });
    const isCommitted = head && tree === (await workshop(["rev-parse", `${head}^{tree}`])).trim();
    return isCommitted ? head : commitTree(workshop, tree, "Uncommitted changes\n", head);
  });
  // Git's own checkout would run the repository's filters.
  await changeWorktrees(repository, "add", "--detach", "--no-checkout", target, base);
  try {
    await inWorkshop({ ...repository, workTree: target }, "keep", (workshop) =>
      workshop(["read-tree", "--reset", "-u", base], { env: { GIT_INDEX_FILE: join(gitFolderOf(target), "index") } }),
    );
  } catch (error) {
    await removeWorktree(workTree, target, env).catch(() => {});
    throw error;
  }
  return { base };
}

/** All that differs from `base`, committed or not, as a patch for `git apply`. It writes nothing to the repository. */
export async function worktreeChanges(
  folder: string,
  base: string,
  env: Env,
): Promise<{ patch: Buffer; files: string[] }> {
  const byHand = `Take the changes from ${printable(folder)} yourself.`;
  if (!isObjectId(base)) throw new BridgeError("BAD_INPUT", "The worktree's base is not a commit id.", byHand);
  const repository = await openRepository(folder, env);
  return inWorkshop(repository, "discard", async (workshop) => {
    const { tree } = await capture(repository, workshop, { also: await filesOf(base, workshop) });
    const diff = ["diff-tree", "-r", "--ignore-submodules=all"];
    const cutAt = MAX_PATCH_MEGABYTES * 1024 * 1024 + 1;
    const patch = await workshop([...diff, "--patch", "--binary", base, tree], { cutAt });
    if (patch.length === cutAt) {
      throw new BridgeError("FAILED", `The changes make a patch of more than ${MAX_PATCH_MEGABYTES} MB.`, byHand);
    }
    const files = entriesOf(await workshop([...diff, "-z", "--name-only", base, tree])).map(fromRaw);
    return { patch: Buffer.from(patch, "latin1"), files };
  });
}

/** Whether it has files that no patch holds: ignored ones, or a repository of their own. */
export async function hasUntracked(folder: string, env: Env): Promise<boolean> {
  const { git } = await openRepository(folder, env);
  return (await git(["ls-files", "--others", "--directory", "--no-empty-directory"])) !== "";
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
