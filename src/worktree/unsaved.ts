// What a run's worktree holds beside the files that a patch has. It looks at the disk, because git leaves out what is
// ignored, what is in a submodule, and what its settings or its index tell it to.
import { readdirSync, readFileSync } from "node:fs";
import { READ, withPlainFile } from "../system/files.ts";
import { gitFolderOf } from "./head.ts";
import { BASE_FILE } from "./layout.ts";
import { foldersOf, RawTree } from "./raw-tree.ts";
import type { Repository } from "./repository.ts";
import type { Raw } from "./run-git.ts";

/** Git rewrites the first two when it only reads or fetches, and the last is ours. What the index holds is asked for instead. */
const PASSING = ["index", "FETCH_HEAD", BASE_FILE];
const MAX_RECORD_BYTES = 64 * 1024;

/** The paths on disk that are not among `files`. A folder with none of those stands for all that it holds. */
export function pathsBeside(files: Raw[], workTree: string): Raw[] {
  const disk = new RawTree(workTree);
  const known = new Set([".git", ...files]);
  const entered = new Set(foldersOf(files));
  const search = (folder: Raw): Raw[] =>
    entriesIn(folder, disk).flatMap((path) => {
      if (!disk.folder(path)) return known.has(path) ? [] : path;
      if (entered.has(path)) return search(path);
      return filesUnder(path, disk).next().done ? [] : `${path}/`;
    });
  return search("");
}

/**
 * All that git keeps for this worktree alone, and deletes with it: HEAD and its log, what is staged, private refs, a merge
 * or rebase that is under way, a lock, and the repositories of its submodules. It differs once any of those does.
 */
export async function gitStateOf({ git, workTree }: Repository): Promise<string> {
  const folder = gitFolderOf(workTree);
  const disk = new RawTree(folder);
  const records = [...filesUnder("", disk)]
    .filter((path) => !PASSING.includes(path))
    .map((path) => [path, /^(HEAD|logs\/HEAD)$/.test(path) ? textOf(disk.absolute(path)) : disk.stat(path)?.size]);
  return JSON.stringify([folder, records, await git(["ls-files", "-z", "--stage"])]);
}

function textOf(path: string): string | number {
  return withPlainFile(path, READ, (fd, { size }) => (size > MAX_RECORD_BYTES ? size : readFileSync(fd, "latin1")));
}

function* filesUnder(folder: Raw, disk: RawTree): Generator<Raw> {
  for (const path of entriesIn(folder, disk)) {
    if (disk.folder(path)) yield* filesUnder(path, disk);
    else yield path;
  }
}

function entriesIn(folder: Raw, disk: RawTree): Raw[] {
  const names = readdirSync(disk.onDisk(folder), "latin1").sort();
  return names.map((name) => (folder === "" ? name : `${folder}/${name}`));
}
