// Makes a worktree hold a tree, with the checkout's ignored files and its git.
import { existsSync, lutimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { savedText } from "../../system/files.ts";
import { commonFolderOf } from "../head.ts";
import { ownExcludesFile } from "../own-excludes.ts";
import { RawTree } from "../raw-tree.ts";
import type { Repository } from "../repository.ts";
import { entriesOf, type Raw } from "../run-git.ts";
import { withCaseRenames } from "../spelling.ts";
import { editsBetween } from "../trees/edits.ts";
import { changedFiles, type Reading, readFolder } from "../trees/read-files.ts";
import { gitOn, type Trees } from "../trees/store.ts";
import { copyIgnored } from "./copy-ignored.ts";
import { linkGit } from "./git-links.ts";
import { type Ignored, ignoredIn } from "./ignored.ts";
import { excludesOf, indexOf, readCopies, type Slot, saveCheckout, stampOf } from "./slot.ts";

interface Filling {
  tree: string;
  /** The checkout as it is now. */
  source: Reading;
  /** The commit for git's HEAD, in place of the checkout's. */
  head?: string;
}

/** Returns the ignored files that have stayed behind. */
export async function fill(trees: Trees, slot: Slot, { tree, source, head }: Filling): Promise<Ignored["leftOut"]> {
  const [{ repository }] = source.parts;
  saveCheckout(slot, repository.workTree);
  const tracked = async () => {
    const differing = await switchFiles(trees, slot, tree, source.tree);
    await linkGit(slot, source.parts, head);
    return differing;
  };
  const [ignored, differing] = await allSettled([ignoredIn(source.parts), tracked(), saveExcludes(slot, repository)]);
  await copyIgnored(slot, repository.workTree, ignored, differing);
  return ignored.leftOut;
}

/** For a folder with a task's work whose slot has been lost. No file in it is touched. */
export async function adopt(trees: Trees, slot: Slot, { tree, source }: Filling): Promise<void> {
  const [{ repository }] = source.parts;
  saveCheckout(slot, repository.workTree);
  await gitOn(trees, slot.folder, indexOf(slot))(["read-tree", tree]);
  await saveExcludes(slot, repository);
  await linkGit(slot, source.parts);
}

/** Overwrites the files that differ from the tree. Returns those of its paths in which the checkout's tree differs. */
export async function switchFiles(trees: Trees, slot: Slot, tree: string, ofCheckout = tree): Promise<string[]> {
  const git = gitOn(trees, slot.folder, indexOf(slot));
  const [edits] = await Promise.all([editsBetween(trees, ofCheckout, tree), git(["read-tree", "--reset", "-u", tree])]);
  const differing = edits.flatMap(({ path, to }) => (to ? path : []));
  // What the person has built since such a file was written here would otherwise look up to date.
  const disk = new RawTree(slot.folder);
  const now = new Date();
  for (const path of differing) if (disk.stat(path)) lutimesSync(disk.onDisk(path), now, now);
  return differing;
}

/** What a worktree holds now, whatever its agent has told git to overlook. */
export function readWorktree(trees: Trees, slot: Slot): Promise<string> {
  return readFolder(trees, slot.folder, indexOf(slot), async (git) => {
    const list = [
      "-c",
      `core.excludesFile=${excludesOf(slot)}`,
      "ls-files",
      "-z",
      "-t",
      "--cached",
      "--others",
      "--exclude-standard",
    ];
    const [changed, listed] = await Promise.all([changedFiles(git), git(list)]);
    const [known, found]: [Raw[], Raw[]] = [[], []];
    for (const line of entriesOf(listed))
      if (!line.endsWith("/")) (line[0] === "?" ? found : known).push(line.slice(2));
    const disk = new RawTree(slot.folder);
    const { added: others, replaced } = withCaseRenames(found, known, disk);
    // A change to .gitignore must not make the person's .env part of the task's work.
    const copies = others.length > 0 ? readCopies(slot) : undefined;
    const isOwn = (path: string) => {
      const stats = disk.stat(path);
      return stats && copies?.get(path)?.copy !== stampOf(stats);
    };
    const gone = new Set(replaced);
    return { unread: [...changed.filter((path) => !gone.has(path)), ...others.filter(isOwn)], dropped: replaced };
  });
}

async function saveExcludes(slot: Slot, repository: Repository): Promise<void> {
  const files = [await ownExcludesFile(repository), join(commonFolderOf(repository.workTree), "info", "exclude")];
  const patterns = files.map((file) => (file && existsSync(file) ? savedText(file, "latin1") : ""));
  writeFileSync(excludesOf(slot), patterns.join("\n"), "latin1");
}

/** Nothing may still be writing in the worktree when a failure has it removed. */
async function allSettled<Work extends Promise<unknown>[]>(work: [...Work]) {
  await Promise.allSettled(work);
  return Promise.all(work);
}
