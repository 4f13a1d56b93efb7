import { type Stats, writeFileSync } from "node:fs";
import { join } from "node:path";
import { replaceFile, savedText } from "../../system/files.ts";
import type { Raw } from "../run-git.ts";

export interface Slot {
  number: number;
  /** Has our records of it. No agent can write there. */
  home: string;
  /** The worktree. */
  folder: string;
}

/** The ignored files that we have put into a worktree: how each stood in the checkout, and how it stood once copied. */
export type Copies = Map<Raw, { source: string; copy: string }>;

/** In the place of both stamps. */
export const FOLDER = "folder";
/** In the place of a source: it was mended for this path, made by `setup` or of a file that had just changed, and so is of no use to the next task. */
export const MADE = "made";

/** Any change to a file sets its change time, which no program can set back. */
export function stampOf(stats: Stats): string {
  return stats.isDirectory() ? FOLDER : `${stats.ctimeMs}:${stats.size}`;
}

export function indexOf({ home }: Slot): string {
  return join(home, "index");
}

/** The patterns that git ignores beside those of the `.gitignore` files. */
export function excludesOf({ home }: Slot): string {
  return join(home, "excludes");
}

/** The checkout that it was last filled from. */
export function checkoutOf({ home }: Slot): string | undefined {
  return savedText(join(home, "checkout"));
}

export function saveCheckout({ home }: Slot, checkout: string): void {
  writeFileSync(join(home, "checkout"), checkout);
}

export function readCopies({ home }: Slot): Copies {
  const fields = (savedText(join(home, "copies"), "latin1") ?? "").split("\0");
  const copies: Copies = new Map();
  for (let at = 0; at + 2 < fields.length; at += 3)
    copies.set(fields[at] as Raw, { source: fields[at + 1] as string, copy: fields[at + 2] as string });
  return copies;
}

export function saveCopies({ home }: Slot, copies: Copies): void {
  let text = "";
  for (const [path, { source, copy }] of copies) text += `${path}\0${source}\0${copy}\0`;
  replaceFile(join(home, "copies"), (temporary) => writeFileSync(temporary, text, { encoding: "latin1", flush: true }));
}
