// Moves a checked-out branch together with its index, under git's own lock, so that no git command sees one without the other.
import { linkSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BridgeError, systemCodeOf } from "../../base/errors.ts";
import { renamePatiently, sleep } from "../../system/files.ts";
import { gitFolderOf } from "../head.ts";
import type { Repository } from "../repository.ts";
import { asInput, entriesOf, idFrom, type Raw } from "../run-git.ts";
import { type Edit, editsBetween, indexLines } from "./edits.ts";
import { copyIndex } from "./store.ts";

export interface BranchMove {
  /** Such as `refs/heads/main`, or `HEAD` where no branch is checked out. */
  ref: string;
  /** Absent for a branch that is new. */
  from?: string;
  to: string;
}

const ATTEMPTS = 20;

export async function commitAt({ git }: Repository, ref: string): Promise<string | undefined> {
  return (await idFrom(git(["rev-list", "-1", "--ignore-missing", "--end-of-options", ref, "--"]))) || undefined;
}

export async function isAncestor({ git }: Repository, commit: string, of: string | undefined): Promise<boolean> {
  const has = async (args: string[]) =>
    (await idFrom(git(["rev-list", "-1", "--ignore-missing", ...args, "--"]))) !== "";
  return of !== undefined && (await has([commit])) && !(await has([commit, `^${of}`]));
}

/** It fails if the branch is no longer at `from`. */
export async function moveRef({ git }: Repository, { ref, from = "", to }: BranchMove, reason: string): Promise<void> {
  await git(["update-ref", "--no-deref", "-m", reason, ref, to, from]);
}

/** Those of the paths in which the person has staged something. */
export async function stagedAmong(repository: Repository, paths: Raw[]): Promise<Raw[]> {
  const args = ["diff-index", "--cached", "-z", "--name-only", repository.head ?? (await emptyTree(repository))];
  const wanted = new Set(paths);
  return entriesOf(await repository.git(args)).filter((path) => wanted.has(path));
}

/** Returns false, with nothing changed, if the branch has moved elsewhere. It also ends a move that a kill has cut short. */
export async function moveCheckedOut(repository: Repository, move: BranchMove, reason: string): Promise<boolean> {
  const index = join(gitFolderOf(repository.workTree), "index");
  const [draft, lock] = [`${index}.agentbridge`, `${index}.lock`];
  const edits = await editsOf(repository, move);
  const env = { GIT_INDEX_FILE: draft };
  try {
    for (let attempt = 1; ; attempt++) {
      releaseIndex(repository);
      const before = stampOf(index);
      copyIndex(index, draft);
      const args = ["update-index", "--add", "--replace", "-z", "--index-info"];
      await repository.git(args, { ...asInput(indexLines(edits, repository)), env });
      // As a second name of the draft, a lock that was left behind is known to be ours.
      if (tryLink(draft, lock) && stampOf(index) === before) break;
      if (attempt === ATTEMPTS)
        throw new BridgeError(
          "CONFLICT",
          `Git's index is locked: ${lock}.`,
          "Let the git command end, or delete that file if none runs.",
        );
      await sleep(attempt * 10);
    }
    const now = await commitAt(repository, move.ref);
    if (now !== move.to && now !== move.from) return isAncestor(repository, move.to, now);
    if (now !== move.to) await moveRef(repository, move, reason);
    renamePatiently(lock, index);
    return true;
  } finally {
    releaseIndex(repository);
  }
}

/** Takes away our draft of the index, and the lock if it is ours. */
export function releaseIndex({ workTree }: Repository): void {
  const index = join(gitFolderOf(workTree), "index");
  const [draft, lock] = [`${index}.agentbridge`, `${index}.lock`];
  // The file ids of Windows are too long for a number, and neighbours would look alike.
  const [ours, held] = [draft, lock].map((file) => lstatSync(file, { bigint: true, throwIfNoEntry: false })?.ino);
  if (ours !== undefined && ours === held) rmSync(lock);
  for (const file of [draft, `${draft}.lock`]) rmSync(file, { force: true });
}

async function editsOf(repository: Repository, { from, to }: BranchMove): Promise<Edit[]> {
  return editsBetween(repository, from ?? (await emptyTree(repository)), to);
}

function emptyTree({ git }: Repository): Promise<string> {
  return idFrom(git(["hash-object", "-t", "tree", "--stdin"]));
}

function stampOf(file: string): string {
  const { ino, mtimeMs, size } = lstatSync(file, { throwIfNoEntry: false }) ?? {};
  return [ino, mtimeMs, size].join();
}

function tryLink(file: string, as: string): boolean {
  try {
    linkSync(file, as);
    return true;
  } catch (error) {
    if (systemCodeOf(error) === "EEXIST") return false;
    throw error;
  }
}
