// Snapshots lie in the repository's git folder, so they move and go with it, but apart from its objects and refs, so no
// push, clone or `git gc` meets them. Each is a folder with every git object that it needs, and comes or goes in one rename.

import { chmodSync, copyFileSync, existsSync, linkSync, mkdirSync, mkdtempSync, readdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { BridgeError, messageOf, systemCodeOf } from "../../base/errors.ts";
import { ensurePlainFolder, isPlainFolder, renamePatiently, uniqueId } from "../../system/files.ts";
import { type IsolatedGit, reading, writing } from "../isolated-git.ts";
import { PRIVATE_FOLDER } from "../layout.ts";
import type { Repository } from "../repository.ts";
/** Starts the name of a folder that is not a snapshot yet, or no longer. */
export const UNFINISHED = "unfinished-";
/** A supervisor's heartbeat gets its turn after this many objects. */
const OBJECTS_AT_ONCE = 2000;

/** A snapshot in the making. */
export interface Draft {
  folder: string;
  /** The folder of an earlier snapshot. An object that it has is not stored twice. */
  earlier?: string;
  /** Writes its objects into `folder`. */
  git: IsolatedGit;
}

export function storeOf({ objects }: Pick<Repository, "objects">): string {
  return join(dirname(objects), PRIVATE_FOLDER);
}

/** An agent may be able to write the git folder, so a symlink in the store's place is not followed. */
export function foldersIn(store: string): string[] {
  const entries = isPlainFolder(store) ? readdirSync(store, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

export function makeStore(repository: Repository): string {
  const store = storeOf(repository);
  ensurePlainFolder(store);
  // A copy of the repository may have been given wider permissions.
  chmodSync(store, statSync(store).mode & 0o700);
  return store;
}

/** The draft goes afterwards, unless `use` has renamed it. */
export async function withDraft<Result>(
  repository: Repository,
  git: IsolatedGit,
  earlier: string | undefined,
  use: (draft: Draft) => Promise<Result>,
): Promise<Result> {
  let folder: string;
  try {
    folder = mkdtempSync(join(makeStore(repository), UNFINISHED));
  } catch (error) {
    const next = "Make .git writable. Inside a sandbox that protects .git, run this outside it.";
    throw new BridgeError("FAILED", `No snapshot can be stored (${messageOf(error)}).`, next);
  }
  try {
    return await use({ folder, earlier, git: writing(reading(git, earlier ? [earlier] : []), folder) });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Gives the draft its own link to each object of `commit` that only the earlier snapshot has. */
export async function makeWhole({ folder, earlier, git }: Draft, commit: string): Promise<void> {
  if (!earlier) return;
  for (const [index, id] of (await objectsOf(commit, git)).entries()) {
    if (index % OBJECTS_AT_ONCE === 0) await setImmediate();
    const [from, to] = [loosePath(earlier, id), loosePath(folder, id)];
    if (existsSync(to)) continue;
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    try {
      linkSync(from, to);
    } catch {
      // Some file systems have no hard links. Any other cause stops the copy too.
      copyFileSync(from, to);
    }
  }
}

/** The trees and files of a commit. */
export async function objectsOf(commit: string, git: IsolatedGit): Promise<string[]> {
  return linesOf(await git(["rev-list", "--objects", "--no-object-names", `${commit}^{tree}`]));
}

export function linesOf(output: string): string[] {
  return output.split("\n").slice(0, -1);
}

export function loosePath(objects: string, id: string): string {
  return join(objects, id.slice(0, 2), id.slice(2));
}

/** It is renamed first, so that a kill leaves no half of a snapshot on the list. */
export async function discard(folder: string): Promise<void> {
  const going = join(dirname(folder), UNFINISHED + uniqueId());
  try {
    renamePatiently(folder, going);
  } catch (error) {
    // Another process was quicker.
    if (systemCodeOf(error) !== "ENOENT") throw error;
  }
  await rm(going, { recursive: true, force: true, maxRetries: 3 });
}
