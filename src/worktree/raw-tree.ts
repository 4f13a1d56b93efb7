import { mkdirSync, type PathLike, readdirSync, rmdirSync } from "node:fs";
import { sep } from "node:path";
import type { Raw } from "./run-git.ts";
import { parentOf, Tree } from "./tree.ts";

/** A `Tree` whose paths are bytes. */
export class RawTree extends Tree {
  override onDisk(path: Raw): string | Buffer {
    // A walk of 50,000 files would spend a third of its time on buffers.
    if (!/[\x80-\xff]/.test(path)) return this.root + sep + path;
    return Buffer.concat([Buffer.from(this.root + sep), Buffer.from(path, "latin1")]);
  }

  /** The paths of what lies directly in a folder. */
  entriesIn(folder: Raw): Raw[] {
    return readdirSync(this.onDisk(folder), "latin1").map((name) => (folder === "" ? name : `${folder}/${name}`));
  }
}

/** The folders around a path, innermost first and without the root. */
export function foldersAround(path: Raw): Raw[] {
  const parent = parentOf(path);
  return parent === "" ? [] : [parent, ...foldersAround(parent)];
}

export function foldersOf(paths: Raw[]): Raw[] {
  return [...new Set(paths.flatMap(foldersAround))];
}

/** Whether the path is one of these, or lies in one. */
export function isAmong(path: Raw, places: Set<Raw>): boolean {
  return places.size > 0 && [path, ...foldersAround(path)].some((place) => places.has(place));
}

/** Returns false if a file or a symlink is in the way. */
export function makeFolders(path: Raw, root: string): boolean {
  for (const folder of [path, ...foldersAround(path)].filter(Boolean).reverse()) {
    const disk = new RawTree(root);
    if (!disk.stat(folder)) mkdirSync(disk.onDisk(folder));
    else if (!disk.folder(folder)) return false;
  }
  return true;
}

export function removeIfEmpty(folder: PathLike): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    // That is the answer.
    return false;
  }
}
