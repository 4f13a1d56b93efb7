// What a worktree holds beside its tree and our copies. It looks at the disk, because git leaves out what is ignored.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { renamePatiently, uniqueId } from "../../system/files.ts";
import { isPlaceholder } from "../placeholders.ts";
import { foldersAround, foldersOf, makeFolders, RawTree, removeIfEmpty } from "../raw-tree.ts";
import { entriesOf, fromRaw, type Raw } from "../run-git.ts";
import { otherSpellingsAmong } from "../spelling.ts";
import { parentOf } from "../tree.ts";
import { gitOn, type Trees } from "../trees/store.ts";
import { untilStampsTell } from "./copy-ignored.ts";
import { linksOf } from "./git-links.ts";
import { FILES_AT_ONCE } from "./ignored.ts";
import { type Copies, FOLDER, indexOf, MADE, readCopies, type Slot, saveCopies, stampOf } from "./slot.ts";
import { removeFolder } from "./slots.ts";

/** Tools make these again by themselves. */
const CACHE =
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.eslintcache|[^/]+\.tsbuildinfo|node_modules\/\.(cache|vite[\w-]*))(\/|$)/;

export interface Leftovers {
  /** New or changed. A folder stands for all that it holds. */
  own: Raw[];
  /** Caches, placeholders and empty folders. */
  worthless: Raw[];
  /** Those of our copies that are as we left them. */
  intact: Copies;
}

export async function leftoversIn(trees: Trees, slot: Slot): Promise<Leftovers> {
  const tracked = new Set(entriesOf(await gitOn(trees, slot.folder, indexOf(slot))(["ls-files", "-z"])));
  const links = new Set(linksOf(slot).map(({ prefix }) => `${prefix}.git`));
  const copies = readCopies(slot);
  const parents = [...new Set([...tracked, ...copies.keys(), ...links].map(parentOf))];
  const entered = new Set([...parents, ...foldersOf(parents)]);
  const disk = new RawTree(slot.folder);
  const found: Leftovers = { own: [], worthless: [], intact: new Map() };
  const otherSpellingOf = otherSpellingsAmong([...tracked, ...entered], disk);
  const pending = [""];
  let count = 0;
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    for (const entry of readdirSync(disk.onDisk(folder), { encoding: "latin1", withFileTypes: true })) {
      if (++count % FILES_AT_ONCE === 0) await setImmediate();
      const listed = folder === "" ? entry.name : `${folder}/${entry.name}`;
      const isKnown = tracked.has(listed) || entered.has(listed) || copies.has(listed) || links.has(listed);
      const path = isKnown ? listed : (otherSpellingOf(listed) ?? listed);
      const isFolder = entry.isDirectory();
      if (!isFolder && (tracked.has(path) || links.has(path))) continue;
      const copy = copies.get(path);
      const stats = copy && !isFolder ? disk.stat(path) : undefined;
      const isIntact = copy?.copy === (isFolder ? FOLDER : stats && stampOf(stats));
      if (copy && isIntact) found.intact.set(path, copy);
      if (isFolder && (entered.has(path) || isIntact)) pending.push(path);
      else if (!copy || !isIntact) found[isWorthless(path, isFolder, disk) ? "worthless" : "own"].push(path);
    }
  }
  found.own.sort();
  return found;
}

/** Takes what `setup` has just made for ours, so that it is not later kept as the agent's work. */
export async function adoptLeftovers(trees: Trees, slot: Slot): Promise<void> {
  const { own, intact } = await leftoversIn(trees, slot);
  const disk = new RawTree(slot.folder);
  for (let path = own.pop(); path !== undefined; path = own.pop()) {
    const stats = disk.stat(path);
    if (stats) intact.set(path, { source: MADE, copy: stampOf(stats) });
    if (stats?.isDirectory()) for (const entry of disk.entriesIn(path)) own.push(entry);
  }
  saveCopies(slot, intact);
  await untilStampsTell(slot);
}

/** Leaves only the tree and true copies. With `keptIn`, what is the agent's own is moved there, and else it is deleted. */
export async function clearLeftovers(trees: Trees, slot: Slot, keptIn?: string): Promise<void> {
  const { own, worthless, intact } = await leftoversIn(trees, slot);
  const disk = new RawTree(slot.folder);
  const remove = (path: Raw) =>
    disk.folder(path) && !/[\x80-\xff]/.test(path)
      ? removeFolder(disk.absolute(path))
      : rmSync(disk.onDisk(path), { recursive: true, force: true });
  for (const path of own) keptIn ? moveInto(keptIn, path, disk) : remove(path);
  for (const path of worthless) remove(path);
  const made = [...intact].flatMap(([path, { source }]) => (source === MADE ? path : []));
  for (const path of made.sort().reverse()) {
    if (intact.get(path)?.copy === FOLDER) removeIfEmpty(disk.onDisk(path));
    else rmSync(disk.onDisk(path));
    intact.delete(path);
  }
  saveCopies(slot, intact);
}

/** Moves what was kept back into a worktree, over our copies. */
export function bringBack(keptIn: string, slot: Slot): void {
  if (!existsSync(keptIn)) return;
  const kept = new RawTree(keptIn);
  const bring = (path: Raw): void => {
    const target = new RawTree(slot.folder);
    if (kept.folder(path) && target.folder(path)) for (const entry of kept.entriesIn(path)) bring(entry);
    else if (!target.folder(path) && !(kept.folder(path) && target.stat(path)))
      renamePatiently(kept.onDisk(path), target.onDisk(path));
    if (kept.folder(path)) removeIfEmpty(kept.onDisk(path));
  };
  bring("");
}

/** Such as `dist/` for all that lies in there. */
export function leftoverNames(own: Raw[], folder: string): string[] {
  const disk = new RawTree(folder);
  return own.map((path) => fromRaw(path) + (disk.folder(path) ? "/" : ""));
}

function isWorthless(path: Raw, isFolder: boolean, disk: RawTree): boolean {
  const isTagged = (folder: Raw) =>
    disk.stat(`${folder}/CACHEDIR.TAG`) !== undefined && !disk.stat(`${folder}/pyvenv.cfg`);
  if (isPlaceholder(path, disk.stat(path))) return true;
  return CACHE.test(path) || [path, ...foldersAround(path)].some(isTagged) || (isFolder && isEmpty(path, disk));
}

function isEmpty(folder: Raw, disk: RawTree): boolean {
  return disk
    .entriesIn(folder)
    .every((path) =>
      disk.folder(path) ? CACHE.test(path) || isEmpty(path, disk) : isPlaceholder(path, disk.stat(path)),
    );
}

function moveInto(keptIn: string, path: Raw, disk: RawTree): void {
  mkdirSync(keptIn, { recursive: true });
  const isFree = makeFolders(parentOf(path), keptIn) && !new RawTree(keptIn).stat(path);
  // An earlier one that could not be brought back keeps its place.
  renamePatiently(
    disk.onDisk(path),
    new RawTree(keptIn).onDisk(isFree ? path : `${path.replaceAll("/", "-")}-${uniqueId().slice(0, 4)}`),
  );
}
