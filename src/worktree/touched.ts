import { type Stats, statSync } from "node:fs";
import { join, posix } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Blob } from "./fingerprint.ts";
import type { Git } from "./git.ts";
import { gitFolderOf, isObjectId } from "./head.ts";
import { isPlaceholder } from "./placeholders.ts";
import { parentOf, type Tree } from "./tree.ts";

const SUBMODULE = "160000";
/** The kernel stamps files from a clock that lags by up to a tick, and some file systems keep only even seconds. */
const TICK_MS = 10;
const COARSE_MS = 2000;

/** A file that was written, made or removed, though it may have ended up as it was. */
export interface Touched {
  path: string;
  /** Absent for a new file. */
  before?: Blob;
  isGone?: boolean;
}

interface Search {
  tree: Tree;
  git: Git;
  /** The time of the claim. */
  since: number;
  /** The files that the task is about. They count whenever they were written, as agents often claim late. */
  expected: Set<string>;
  /** Takes the reason why files may be missing. */
  doubt(reason: string): void;
}

/**
 * Git says which files there are and what they were; their change times say which were touched. So a claim need not
 * look at the work tree, and what was already uncommitted then is left out. `prefix` is a submodule's path and a slash.
 */
export function touchedFiles(search: Search, base: string | undefined, prefix = ""): Touched[] {
  const { tree, git, since, expected, doubt } = search;
  const folder = join(tree.root, prefix, ".");
  const { index, untracked, sparse } = listFiles(folder, git);
  // Until something is staged or committed, the index is as good a picture of the start as the commit is.
  const indexStats = statSync(join(gitFolderOf(folder), "index"), { throwIfNoEntry: false });
  const before = indexStats && isRecent(indexStats, since) ? filesAtStart(folder, base, search) : index;

  const touched: Touched[] = [];
  const oldButNew: string[] = [];
  for (const name of new Set([...index.keys(), ...before.keys(), ...untracked])) {
    const path = prefix + name;
    const blob = before.get(name);
    const stats = tree.stat(path);
    if (!blob && isPlaceholder(path, stats)) continue;
    if (stats?.isDirectory() && index.get(name)?.mode === SUBMODULE) {
      touched.push(...inSubmodule(search, path, blob));
    } else if (!stats && name.includes("\ufffd")) {
      doubt("a file's name is not UTF-8");
    } else if (!stats || stats.isDirectory()) {
      if (blob && !sparse.has(name) && mayHaveLost(path, search)) touched.push({ path, before: blob, isGone: true });
    } else if (isRecent(stats, since) || expected.has(path)) touched.push({ path, before: blob });
    else if (!blob) oldButNew.push(path);
  }

  // Moving a folder leaves the times of the files in it as they were.
  const lostNames = new Set(touched.filter(({ isGone }) => isGone).map(({ path }) => posix.basename(path)));
  const moved = oldButNew.filter((path) => lostNames.has(posix.basename(path)) || isInMovedFolder(path, search));
  return [...touched, ...moved.map((path) => ({ path }))];
}

function listFiles(folder: string, git: Git) {
  const index = new Map<string, Blob>();
  const untracked: string[] = [];
  const sparse = new Set<string>();
  for (const line of git(folder, "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard").split("\0")) {
    // One that ends in a slash is a repository of its own, such as another agent's worktree.
    if (line.startsWith("?")) untracked.push(...(line.endsWith("/") ? [] : [line.slice(2)]));
    else if (line !== "") {
      const tab = line.indexOf("\t");
      index.set(line.slice(tab + 1), { mode: line.slice(2, 8), id: line.slice(9, tab - 2) });
      if (line.startsWith("S")) sparse.add(line.slice(tab + 1));
    }
  }
  return { index, untracked, sparse };
}

/** Without a commit that git still has, the last one from before the claim stands in. There may be none. */
function filesAtStart(folder: string, base: string | undefined, { git, since }: Search): Map<string, Blob> {
  const date = `--min-age=${Math.floor(since / 1000) - 1}`;
  const isThere = (commit: string) => git(folder, "rev-list", "-1", "--ignore-missing", commit, "--") !== "";
  if (isObjectId(base)) {
    try {
      return filesOf(base, folder, git);
    } catch (error) {
      if (isThere(base)) throw error;
    }
  }
  const earlier = git(folder, "rev-list", "-1", "--ignore-missing", "--first-parent", date, "HEAD", "--").trim();
  return isObjectId(earlier) ? filesOf(earlier, folder, git) : new Map();
}

function filesOf(commit: string, folder: string, git: Git): Map<string, Blob> {
  const files = new Map<string, Blob>();
  for (const line of git(folder, "ls-tree", "-z", "-r", commit).split("\0").slice(0, -1)) {
    const tab = line.indexOf("\t");
    files.set(line.slice(tab + 1), { mode: line.slice(0, 6), id: line.slice(line.indexOf(" ", 7) + 1, tab) });
  }
  return files;
}

/** Its files are listed rather than its commit, so that committing them there is no change either. */
function inSubmodule(search: Search, path: string, before: Blob | undefined): Touched[] {
  if (!search.tree.stat(`${path}/.git`)) return [];
  try {
    return touchedFiles(search, before?.mode === SUBMODULE ? before.id : undefined, `${path}/`);
  } catch (error) {
    search.doubt(`in a submodule, ${messageOf(error)}`);
    return [];
  }
}

/** A file that is gone has no time of its own, but removing it changes that of the nearest folder that is left. */
function mayHaveLost(path: string, search: Search): boolean {
  const parent = parentOf(path);
  const stats = search.tree.folder(parent);
  return stats ? isRecent(stats, search.since) : parent !== "" && mayHaveLost(parent, search);
}

/** Adding to a folder sets both of its times, and moving it only one. */
function isInMovedFolder(path: string, search: Search): boolean {
  const parent = parentOf(path);
  const stats = parent === "" ? undefined : search.tree.folder(parent);
  if (!stats) return false;
  return (isRecent(stats, search.since) && stats.ctimeMs !== stats.mtimeMs) || isInMovedFolder(parent, search);
}

/** By the change time, which `cp -p`, `mv` and `touch` cannot set back. */
export function isRecent(stats: Stats, since: number): boolean {
  return stats.ctimeMs + (hasWholeSeconds(stats) ? COARSE_MS : TICK_MS) >= since;
}

/** For how much longer a change to the file may leave its time as it is. Only a disk with whole seconds has such a while. */
export function unsettledFor(stats: Stats): number {
  return hasWholeSeconds(stats) ? Math.min(COARSE_MS, Math.max(0, stats.ctimeMs + COARSE_MS - Date.now())) : 0;
}

function hasWholeSeconds({ ctimeMs }: Stats): boolean {
  return ctimeMs % 1000 === 0;
}
