// Turns the files of a folder into a tree. An index that is kept between calls spares reading those that have not changed.
import { createHash } from "node:crypto";
import { existsSync, type Stats } from "node:fs";
import { join } from "node:path";
import { isWithin } from "../../settings/paths.ts";
import { renamePatiently } from "../../system/files.ts";
import { checkSize, ownFiles } from "../capture.ts";
import { isPlaceholder } from "../placeholders.ts";
import { RawTree } from "../raw-tree.ts";
import type { Repository } from "../repository.ts";
import { asInput, entriesOf, idFrom, type Raw, type RunGit } from "../run-git.ts";
import { withEachFileOnce } from "../spelling.ts";
import { fromTop, type Part, partsOf } from "./listing.ts";
import { copyIndex, gitOn, type Trees, withScratch } from "./store.ts";

/** Git gives up on a file that changes while it reads it. */
const ATTEMPTS = 4;

/** A checkout at one moment. The files of its submodules are in the tree like any others. */
export interface Reading {
  tree: string;
  parts: [Part, ...Part[]];
}

/** `also` are files to take even if they are ignored. */
export async function readCheckout(trees: Trees, repository: Repository, also: Raw[] = []): Promise<Reading> {
  const { workTree } = repository;
  const index = join(trees.folder, "indexes", createHash("sha256").update(workTree).digest("hex").slice(0, 32));
  const listing = partsOf(repository);
  const isOurs = ownFiles(repository);
  const tree = await readFolder(trees, workTree, index, async (git) => {
    const [parts, listed, changed] = await Promise.all([listing, git(["ls-files", "-z"]), changedFiles(git)]);
    const wanted = withEachFileOnce(
      fromTop(parts, ({ files }) => files),
      also,
      new RawTree(workTree),
    );
    const known = new Set(entriesOf(listed));
    return {
      unread: [
        ...changed.filter((path) => wanted.has(path)),
        ...[...wanted].filter((path) => !known.has(path) && !isOurs(path)),
      ],
      dropped: [...known].filter((path) => !wanted.has(path)),
      known: known.size,
    };
  });
  return { tree, parts: await listing };
}

interface Update {
  /** The files that are new, or may have changed or gone. */
  unread: Raw[];
  dropped?: Raw[];
  known?: number;
}

export async function readFolder(
  trees: Trees,
  folder: string,
  kept: string,
  findUpdate: (git: RunGit) => Promise<Update>,
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await withScratch(trees, async (_, index) => {
        copyIndex(kept, index);
        const git = gitOn(trees, folder, index);
        const tree = await applyUpdate(await findUpdate(git), new RawTree(folder), git);
        // An index must not name objects that are about to go.
        if (isWithin(index, trees.folder) && existsSync(index)) renamePatiently(index, kept);
        return tree;
      });
    } catch (error) {
      if (attempt === ATTEMPTS || !/^git (update-index|diff-files)/.test(Object(error).message)) throw error;
    }
  }
}

export async function changedFiles(git: RunGit): Promise<Raw[]> {
  return entriesOf(await git(["diff-files", "-z", "--name-only"]));
}

async function applyUpdate({ unread, dropped = [], known }: Update, disk: RawTree, git: RunGit): Promise<string> {
  const present = new Map<Raw, Stats>();
  for (const path of unread) {
    const stats = disk.stat(path);
    if (isPlaceholder(path, stats)) continue;
    if (stats?.isFile() || stats?.isSymbolicLink()) present.set(path, stats);
  }
  checkSize(present, known && Math.max(0, known - present.size));
  const gone = [...dropped, ...unread.filter((path) => !present.has(path))];
  if (gone.length > 0) await git(["update-index", "--force-remove", "-z", "--stdin"], asInput(gone));
  if (present.size > 0)
    await git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], asInput([...present.keys()].sort()));
  return idFrom(git(["write-tree"]));
}
