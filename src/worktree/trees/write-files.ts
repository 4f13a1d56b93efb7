// Puts edits into a checkout in which somebody may be typing. A file is replaced in one step, and only if it is as expected.

import { createHash } from "node:crypto";
import {
  chmodSync,
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  type PathLike,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { HAS_FILE_MODES } from "../../platform/facts.ts";
import { canMakeSymlinks } from "../../platform/links.ts";
import { isStillWritten } from "../../platform/open-files.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { isPlainFolder, patiently, renamePatiently, sleep, uniqueId } from "../../system/files.ts";
import { foldersAround, makeFolders, RawTree, removeIfEmpty } from "../raw-tree.ts";
import { fromRaw, type Raw } from "../run-git.ts";
import { isSpeltSo, otherSpellingsAmong } from "../spelling.ts";
import { parentOf } from "../tree.ts";
import { type Edit, type Entry, EXECUTABLE, SYMLINK, writeEntries } from "./edits.ts";
import type { Trees } from "./store.ts";

export const STAGE_PREFIX = ".agentbridge-landing-";
/** How long a program gets to finish a write that it began before its file was replaced. */
const WRITER_PATIENCE_MS = 1000;

export interface Stage {
  root: string;
  /** In the checkout, so that it is on the same disk. `N.new` waits to take a file's place, and `N.old` has lost it. */
  folder: string;
  edits: Edit[];
}

export function stageOf(root: string, task: string, edits: Edit[] = []): Stage {
  return { root, folder: join(root, STAGE_PREFIX + task), edits };
}

/** Writes all that is new beside the checkout's files, so that a full disk shows before any of them is touched. */
export async function setUp(trees: Trees, stage: Stage): Promise<void> {
  const { folder, edits } = stage;
  takeDown(stage);
  mkdirSync(folder, { mode: 0o700 });
  writeFileSync(join(folder, ".gitignore"), "*\n");
  await writeEntries(
    trees,
    edits.map(({ to }, index) => ({ path: `${index}.new`, to })),
    folder,
  );
  for (const [index, { to }] of edits.entries()) {
    // For a removal, it only says that this is still to be done.
    if (!to) writeFileSync(staged(folder, index).fresh, "");
    else if (to.mode !== SYMLINK) flush(staged(folder, index).fresh);
  }
}

export function takeDown({ folder }: Stage): void {
  rmSync(folder, { recursive: true, force: true });
}

/** The paths where something else than the edit's `from` stands, or stands in the way. */
export function surprises({ root, edits }: Stage): Raw[] {
  const disk = new RawTree(root);
  const going = new Set(edits.flatMap(({ path, to }) => (to ? [] : path)));
  const goingAs = otherSpellingsAmong(going, disk);
  const stays = (path: Raw): boolean =>
    disk.folder(path)
      ? disk.entriesIn(path).some(stays)
      : disk.stat(path) !== undefined && !going.has(path) && !goingAs(path);
  return edits.flatMap(({ path, from }) => {
    if (from) return disk.stat(path) && holds(disk.onDisk(path), from) ? [] : path;
    return [path, ...foldersAround(path).filter((folder) => !disk.folder(folder))].filter(stays);
  });
}

/** Stops at the first file that is not as expected. `writtenOf` says how far it has got. */
export function swap(stage: Stage): void {
  const removalsFirst = [...stage.edits.entries()].sort(
    ([, a], [, b]) => Number(Boolean(a.to)) - Number(Boolean(b.to)),
  );
  for (const [index, edit] of removalsFirst) if (!swapOne(stage, index, edit)) return;
}

function swapOne({ root, folder }: Stage, index: number, { path, from, to }: Edit): boolean {
  const { fresh, old } = staged(folder, index);
  if (!from) return to !== undefined && add(root, path, to, fresh);
  const disk = new RawTree(root);
  const file = disk.onDisk(path);
  const stats = disk.stat(path);
  if (!stats || !holds(file, from)) return false;
  if (to && to.mode !== SYMLINK && stats.isFile()) chmodSync(fresh, modeLike(stats.mode, to));
  if (to && stats.isFile()) keepAlso(file, old);
  const isSwapped = patiently(() => {
    if (lstatSync(file, { throwIfNoEntry: false })?.ino !== stats.ino) return false;
    if (to) renameSync(fresh, file);
    else renameSync(file, old);
    return true;
  });
  if (!isSwapped) return false;
  if (!to) {
    rmSync(fresh);
    for (const around of foldersAround(path)) if (!removeIfEmpty(disk.onDisk(around))) break;
  }
  return true;
}

function add(root: string, path: Raw, { mode }: Entry, fresh: string): boolean {
  if (!makeFolders(parentOf(path), root)) return false;
  const disk = new RawTree(root);
  const file = disk.onDisk(path);
  if (disk.folder(path)) removeEmptyFolders(path, disk);
  try {
    // Unlike a rename, these fail if somebody has just made the file.
    if (mode === SYMLINK && canMakeSymlinks()) symlinkSync(readlinkSync(fresh, "buffer"), file);
    else linkSync(fresh, file);
  } catch (error) {
    if (systemCodeOf(error) === "EEXIST") return false;
    // Some disks have no hard links.
    renameSync(fresh, file);
  }
  rmSync(fresh, { force: true });
  return true;
}

/** The edits that have been made, also if the process that made them was killed. */
export function writtenOf({ root, folder, edits }: Stage): Edit[] {
  const disk = new RawTree(root);
  // The person may have removed it, as `git clean -x` does.
  const hasStage = existsSync(join(folder, ".gitignore"));
  // Before and after a change of letter case alone, both paths may lead to the file.
  const otherSpellingOf = otherSpellingsAmong(
    edits.flatMap(({ path, from, to }) => (from && to ? [] : path)),
    disk,
  );
  const isThere = (path: Raw) => disk.stat(path) && (!otherSpellingOf(path) || isSpeltSo(path, disk));
  return edits.filter(({ path, to }, index) => {
    if (hasStage && !lstatSync(staged(folder, index).fresh, { throwIfNoEntry: false })) return true;
    return to ? isThere(path) && holds(disk.onDisk(path), to) : !isThere(path);
  });
}

/**
 * A program that had a file open may have written to it as it was replaced. That version gets its place back, and the edit
 * is no longer made. If the place has changed again meanwhile, the version is put beside it, and its path is returned.
 */
export async function rescueLateWrites({ root, folder, edits }: Stage): Promise<Raw[]> {
  if (!isPlainFolder(folder)) return [];
  const replaced = edits.flatMap(({ path, from }, index) =>
    from ? { path: join(root, fromRaw(path)), kept: staged(folder, index).old } : [],
  );
  if (isStillWritten(replaced)) {
    const deadline = steadyNow() + WRITER_PATIENCE_MS;
    do await sleep(20);
    while (steadyNow() < deadline && isStillWritten(replaced));
  }
  const disk = new RawTree(root);
  return edits.flatMap(({ path, from, to }, index) => {
    const { fresh, old } = staged(folder, index);
    const kept = lstatSync(old, { throwIfNoEntry: false });
    if (!from || !kept?.isFile() || kept.ino === disk.stat(path)?.ino || holds(old, from)) return [];
    // It was never replaced by us. An empty `fresh` is from a rescue that was cut short.
    if (to && holds(fresh, to)) return [];
    const isUntouched = to ? disk.stat(path) && holds(disk.onDisk(path), to) : !disk.stat(path);
    const place = isUntouched ? path : `${path}.yours-${uniqueId().slice(0, 4)}`;
    makeFolders(parentOf(path), root);
    if (isUntouched) writeFileSync(fresh, "");
    renamePatiently(old, disk.onDisk(place));
    return isUntouched ? [] : place;
  });
}

function staged(folder: string, index: number) {
  return { fresh: join(folder, `${index}.new`), old: join(folder, `${index}.old`) };
}

function holds(file: PathLike, { mode, id }: Entry): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return false;
  const isLink = stats.isSymbolicLink();
  if (isLink ? mode !== SYMLINK : !stats.isFile() || (mode === SYMLINK && canMakeSymlinks())) return false;
  if (stats.isFile() && HAS_FILE_MODES && Boolean(stats.mode & 0o100) !== (mode === EXECUTABLE)) return false;
  const content = isLink ? readlinkSync(file, "buffer") : readFileSync(file);
  const hash = createHash(id.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${content.length}\0`).update(content).digest("hex") === id;
}

/** A private file stays private. */
function modeLike(before: number, { mode }: Entry): number {
  if (Boolean(before & 0o100) === (mode === EXECUTABLE)) return before & 0o777;
  return (before & 0o666) | (mode === EXECUTABLE ? 0o100 | ((before & 0o044) >> 2) : 0);
}

function keepAlso(file: PathLike, as: string): void {
  try {
    linkSync(file, as);
  } catch {
    // Some disks have no hard links. The file has just been compared, which must do there.
  }
}

function flush(file: string): void {
  const fd = openSync(file, constants.O_RDWR);
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

function removeEmptyFolders(folder: Raw, disk: RawTree): void {
  for (const path of disk.entriesIn(folder)) if (disk.folder(path)) removeEmptyFolders(path, disk);
  removeIfEmpty(disk.onDisk(folder));
}
