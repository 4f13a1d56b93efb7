// Worktrees are used again, so that only what differs has to be copied. A slot is what we know of one, and it keeps the
// files while no task has them. They are moved to a path of the task's own, as hosts keep their sessions by folder.
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { DAY } from "../../base/time.ts";
import { namesIn, renamePatiently, savedText, uniqueId } from "../../system/files.ts";
import { RawTree } from "../raw-tree.ts";
import { unlinkGit } from "./git-links.ts";
import type { Slot } from "./slot.ts";

/** Below the ports that systems hand out by themselves, and above those that development servers take. */
const FIRST_PORT = 21_000;
export const PORTS_A_WORKTREE = 10;
const MAX_SPARES = 8;
const SPARE_DAYS = 7;

export function portOf({ number }: Slot): number {
  return FIRST_PORT + (number % 1000) * PORTS_A_WORKTREE;
}

export function slotsInUse(state: string): Slot[] {
  return numbersIn(state).flatMap((number) => {
    const home = homeOf(state, number);
    const folder = savedText(join(home, "owner"));
    return folder ? { number, home, folder } : [];
  });
}

export function slotAt(folder: string, state: string): Slot | undefined {
  return slotsInUse(state).find((slot) => slot.folder === folder);
}

/** Puts a spare worktree of this repository at `folder`, or else an empty one, unless something is there. Creating `owner` is what takes a slot. */
export function takeSlot(folder: string, repository: string, state: string): Slot {
  for (const { number, home } of existsSync(folder) ? [] : sparesIn(state)) {
    if (savedText(join(home, "repository")) !== repository || !claim(home, folder)) continue;
    const slot = { number, home, folder };
    // It may have been discarded since it was listed.
    if (existsSync(join(home, "spare"))) renamePatiently(join(home, "spare"), folder);
    else mkdirSync(folder);
    return slot;
  }
  mkdirSync(join(state, "slots"), { recursive: true });
  for (let number = 0; ; number++) {
    const home = homeOf(state, number);
    mkdirSync(home, { recursive: true });
    // An empty one may be what a kill has left. One with files is a spare, or is about to become one.
    if (namesIn(home).length > 0 || !claim(home, folder)) continue;
    writeFileSync(join(home, "repository"), repository);
    mkdirSync(folder, { recursive: true });
    return { number, home, folder };
  }
}

/** For a worktree that holds nothing but what `fill` has put there. */
export function putAside(slot: Slot, state: string): void {
  const { home, folder } = slot;
  unlinkGit(slot);
  renamePatiently(folder, join(home, "spare"));
  rmSync(join(home, "owner"));
  for (const spare of sparesIn(state).slice(MAX_SPARES)) discardSpare(spare, state);
}

/** Deletes a worktree with all that is in it. */
export function discardSlot(slot: Slot, state: string): void {
  unlinkGit(slot);
  const trash = join(state, "trash", uniqueId());
  mkdirSync(trash, { recursive: true });
  // Moved first, so that a kill leaves no half of either.
  for (const [index, path] of [slot.folder, slot.home].entries())
    if (existsSync(path)) renamePatiently(path, join(trash, String(index)));
  removeFolder(trash);
}

/** Deletes the spare worktrees that have not been needed for a week, or with `all` every one. Returns how many. */
export function discardSpares(state: string, all = false): number {
  const old = sparesIn(state).filter(({ idleSince }) => all || idleSince < Date.now() - SPARE_DAYS * DAY);
  for (const spare of old) discardSpare(spare, state);
  // A kill has cut their removal short.
  for (const slot of slotsInUse(state))
    if (slot.folder === join(slot.home, "spare") && changedAt(slot.home) < Date.now() - DAY) discardSlot(slot, state);
  const trash = join(state, "trash");
  for (const name of namesIn(trash))
    if (all || changedAt(join(trash, name)) < Date.now() - DAY) removeFolder(join(trash, name));
  return old.length;
}

/** The most recently used first. */
export function sparesIn(state: string) {
  return numbersIn(state)
    .map((number) => ({ number, home: homeOf(state, number), idleSince: changedAt(homeOf(state, number)) }))
    .filter(({ home }) => !existsSync(join(home, "owner")) && existsSync(join(home, "spare")))
    .sort((a, b) => b.idleSince - a.idleSince);
}

/** Links are removed, and never entered. Go's modules and some tests leave folders that cannot be written. */
export function removeFolder(folder: string): void {
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch (error) {
    if (!["EACCES", "EPERM", "ENOTEMPTY"].includes(systemCodeOf(error) ?? "")) throw error;
    unlock(folder);
    remove();
  }
}

/** The sizes of its files, added up. */
export function bytesIn(folder: string): number {
  const disk = new RawTree(folder);
  let bytes = 0;
  for (const pending = [""]; pending.length > 0; ) {
    const path = pending.pop() as string;
    if (!disk.folder(path)) bytes += disk.stat(path)?.size ?? 0;
    else for (const entry of disk.entriesIn(path)) pending.push(entry);
  }
  return bytes;
}

function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) unlock(join(folder, entry.name));
}

function discardSpare({ number, home }: Pick<Slot, "number" | "home">, state: string): void {
  const folder = join(home, "spare");
  if (claim(home, folder)) discardSlot({ number, home, folder }, state);
}

function claim(home: string, folder: string): boolean {
  try {
    writeFileSync(join(home, "owner"), folder, { flag: "wx", flush: true });
    return true;
  } catch (error) {
    if (["EEXIST", "ENOENT"].includes(systemCodeOf(error) ?? "")) return false;
    throw error;
  }
}

function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function numbersIn(state: string): number[] {
  return namesIn(join(state, "slots")).map(Number).filter(Number.isInteger);
}

function homeOf(state: string, number: number): string {
  return join(state, "slots", String(number));
}
