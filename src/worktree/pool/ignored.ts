// Which of a checkout's ignored files go along into a worktree.
import { existsSync, type Stats } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { systemCodeOf } from "../../base/errors.ts";
import { ownFiles } from "../capture.ts";
import { isAmong, RawTree } from "../raw-tree.ts";
import type { Repository } from "../repository.ts";
import { entriesOf, type Raw } from "../run-git.ts";
import type { Part } from "../trees/listing.ts";
import { STAGE_PREFIX } from "../trees/write-files.ts";
import { stampOf } from "./slot.ts";

export const MAX_IGNORED_GIGABYTES = 2;
export const MAX_IGNORED_FILES = 300_000;
/** A supervisor's heartbeat, and the output of a git that runs meanwhile, get their turn after this many files. */
export const FILES_AT_ONCE = 1000;

const DEPENDENCIES = /(^|\/)(node_modules|\.?venv|vendor)$/;

export interface Ignored {
  /** With their stamps. A folder comes before what it holds. */
  files: Map<Raw, string>;
  /** What stays behind, and why. */
  leftOut: { path: Raw; reason: string }[];
}

interface Walk extends Ignored {
  disk: RawTree;
  bytes: number;
  isOurs(path: Raw): boolean;
}

export async function ignoredIn(parts: [Part, ...Part[]]): Promise<Ignored> {
  const [{ repository }] = parts;
  const disk = new RawTree(repository.workTree);
  const walk: Walk = { disk, files: new Map(), leftOut: [], bytes: 0, isOurs: ownFiles(repository) };
  const roots = (
    await Promise.all(parts.map(async (part) => (await rootsIn(part.repository)).map((path) => part.prefix + path)))
  ).flat();
  // What a project cannot run without gets the room first.
  const rank = (path: Raw) => (!disk.folder(path) ? 0 : DEPENDENCIES.test(path) ? 1 : 2);
  for (const root of roots.sort((a, b) => rank(a) - rank(b))) {
    const before = { count: walk.files.size, bytes: walk.bytes };
    if (await take(root, walk)) continue;
    walk.files = new Map([...walk.files].slice(0, before.count));
    walk.bytes = before.bytes;
    walk.leftOut.push({
      path: root,
      reason: `ignored files are copied up to ${MAX_IGNORED_GIGABYTES} GB and ${MAX_IGNORED_FILES} files`,
    });
  }
  return { files: walk.files, leftOut: walk.leftOut };
}

/** Where there is a `.worktreeinclude`, a file goes along only if that names it too. */
async function rootsIn({ git, workTree }: Repository): Promise<Raw[]> {
  const list = async (patterns: string) =>
    entriesOf(await git(["ls-files", "-z", "--others", "--ignored", "--directory", patterns])).map((path) =>
      path.replace(/\/$/, ""),
    );
  const hasList =
    new RawTree(workTree).stat(".worktreeinclude") !== undefined && existsSync(join(workTree, ".worktreeinclude"));
  const [ignored, named] = await Promise.all([
    list("--exclude-standard"),
    hasList ? list("--exclude-from=.worktreeinclude") : undefined,
  ]);
  const [isIgnored, isNamed] = [new Set(ignored), new Set(named)];
  const both = named
    ? [...named.filter((path) => isAmong(path, isIgnored)), ...ignored.filter((path) => isAmong(path, isNamed))]
    : ignored;
  const all = new Set(both);
  return [...all].filter((path) => !path.includes("/") || !isAmong(path.slice(0, path.lastIndexOf("/")), all));
}

/** Returns false once it is over a limit. */
async function take(root: Raw, walk: Walk): Promise<boolean> {
  const { disk } = walk;
  const pending = [root];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    if (walk.files.size % FILES_AT_ONCE === 0) await setImmediate();
    const stats = disk.stat(path);
    if (!stats || !isCopied(path, stats, walk)) continue;
    if (stats.isDirectory()) {
      const inside = entriesOfFolder(path, walk);
      if (!inside) continue;
      for (const entry of inside) pending.push(entry);
    } else walk.bytes += stats.size;
    walk.files.set(path, stampOf(stats));
    if (walk.files.size > MAX_IGNORED_FILES || walk.bytes > MAX_IGNORED_GIGABYTES * 1024 ** 3) return false;
  }
  return true;
}

/** Compiled Python names the folder that it was compiled in. */
function isCopied(path: Raw, stats: Stats, { isOurs }: Walk): boolean {
  if (stats.isDirectory()) return !path.startsWith(STAGE_PREFIX) && !path.endsWith("__pycache__") && !isOurs(path);
  return (stats.isFile() || stats.isSymbolicLink()) && (path.includes("/") || !isOurs(path));
}

/** Undefined for a folder that stays behind. */
function entriesOfFolder(folder: Raw, { disk, leftOut }: Walk): Raw[] | undefined {
  try {
    const entries = disk.entriesIn(folder);
    // Such as the worktrees that other tools keep inside a checkout.
    if (entries.includes(`${folder}/.git`) && disk.stat(`${folder}/.git`)?.isFile()) return undefined;
    if (!entries.includes(`${folder}/CMakeCache.txt`)) return entries;
    leftOut.push({ path: folder, reason: "a build there would compile the checkout's sources" });
  } catch (error) {
    if (systemCodeOf(error) !== "ENOENT") leftOut.push({ path: folder, reason: "it cannot be read" });
  }
  return undefined;
}
