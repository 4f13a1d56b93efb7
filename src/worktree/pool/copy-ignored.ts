// Brings a worktree's ignored files into line with the checkout's.
import {
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { setImmediate } from "node:timers/promises";
import { systemCodeOf } from "../../base/errors.ts";
import { cloneFile } from "../../platform/clone-file.ts";
import { linkLike } from "../../platform/links.ts";
import { sleep } from "../../system/files.ts";
import { foldersOf, isAmong, makeFolders, RawTree, removeIfEmpty } from "../raw-tree.ts";
import { fromRaw, type Raw } from "../run-git.ts";
import { unsettledFor } from "../touched.ts";
import { parentOf } from "../tree.ts";
import { FILES_AT_ONCE, type Ignored } from "./ignored.ts";
import { mayNameCheckout, mendedLink, mendedText, type Places } from "./mend.ts";
import { type Copies, FOLDER, MADE, readCopies, type Slot, saveCopies, stampOf } from "./slot.ts";

/** `taken` are the paths that the worktree's tree has and the checkout's lacks. Those win over an ignored file. */
export async function copyIgnored(slot: Slot, checkout: string, ignored: Ignored, taken: Raw[]): Promise<void> {
  const { files, leftOut } = ignored;
  const [own, ownFolders] = [new Set(taken), new Set(foldersOf(taken))];
  if (own.size > 0)
    for (const [path, stamp] of files)
      if (isAmong(path, own) || (stamp !== FOLDER && ownFolders.has(path))) files.delete(path);

  const copies = readCopies(slot);
  const known = copies.size;
  removeOutdated(copies, files, new RawTree(slot.folder));
  const isUnchanged = copies.size === known && copies.size === files.size;
  if (isUnchanged) return;
  const [source, target] = [new RawTree(checkout), new RawTree(slot.folder)];
  /** Whether each is a real folder. A symlink that the task has made must not lead a copy elsewhere. */
  const folders = new Map<Raw, boolean>([["", true]]);
  let count = 0;
  for (const [path, stamp] of files) {
    if (copies.has(path)) continue;
    if (++count % FILES_AT_ONCE === 0) await setImmediate();
    const parent = parentOf(path);
    if (!folders.has(parent)) folders.set(parent, makeFolders(parent, slot.folder));
    if (!folders.get(parent)) continue;
    try {
      const made = copyOne(path, stamp, source, target);
      if (made) copies.set(path, made);
      if (stamp === FOLDER) folders.set(path, made !== undefined);
    } catch (error) {
      if (systemCodeOf(error) === "EACCES") leftOut.push({ path, reason: "it cannot be read" });
      else if (systemCodeOf(error) !== "ENOENT") throw error;
    }
  }
  saveCopies(slot, copies);
  await untilStampsTell(slot);
}

/** Where times are whole seconds, an edit just after a copy was made would leave its stamp as it is. */
export async function untilStampsTell({ home }: Slot): Promise<void> {
  // The list of copies has just been written there, after them all.
  const left = unsettledFor(lstatSync(home));
  if (left > 0) await sleep(left);
}

function removeOutdated(copies: Copies, wanted: Map<Raw, string>, disk: RawTree): void {
  const outdated: Raw[] = [];
  for (const [path, { source }] of copies) if (wanted.get(path) !== source) outdated.push(path);
  // What a folder holds comes first.
  for (const path of outdated.sort().reverse()) {
    const stats = disk.stat(path);
    // A file of the tree may have taken its place.
    if (stats && stampOf(stats) === copies.get(path)?.copy) {
      if (stats.isDirectory()) removeIfEmpty(disk.onDisk(path));
      else rmSync(disk.onDisk(path));
    }
    copies.delete(path);
  }
}

function copyOne(path: Raw, stamp: string, source: RawTree, target: RawTree) {
  const [from, to] = [source.onDisk(path), target.onDisk(path)];
  const there = lstatSync(to, { throwIfNoEntry: false });
  if (stamp === FOLDER) {
    if (!there) mkdirSync(to);
    return !there || there.isDirectory() ? { source: FOLDER, copy: FOLDER } : undefined;
  }
  if (there) return undefined;
  const stats = lstatSync(from);
  const mayChangeUnseen = unsettledFor(stats) > 0;
  const isMended = writeCopy(path, stats, source, target);
  return { source: isMended || mayChangeUnseen ? MADE : stamp, copy: stampOf(lstatSync(to)) };
}

/** Returns whether it had to be mended. */
function writeCopy(path: Raw, stats: Stats, source: RawTree, target: RawTree): boolean {
  const [from, to] = [source.onDisk(path), target.onDisk(path)];
  const places: Places = { checkout: source.root, worktree: target.root };
  if (stats.isSymbolicLink()) {
    const mended = mendedLink(fromRaw(path), readlinkSync(from), places);
    const isSymlink = linkLike(from, mended ?? readlinkSync(from, "buffer"), to);
    return mended !== undefined || !isSymlink;
  }
  const mended = mayNameCheckout(path, stats) ? mendedText(readFileSync(from, "latin1"), places) : undefined;
  if (mended !== undefined) writeFileSync(to, mended, { encoding: "latin1", mode: stats.mode, flag: "wx" });
  // Never a link: tools that follow it would work on the checkout's files.
  else cloneFile(from, to, stats.size);
  // Build tools tell by these times what is out of date.
  utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  return mended !== undefined;
}
