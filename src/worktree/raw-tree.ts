import { sep } from "node:path";
import type { Raw } from "./run-git.ts";
import { parentOf, Tree } from "./tree.ts";

/** A `Tree` whose paths are bytes. */
export class RawTree extends Tree {
  override onDisk(path: Raw): Buffer {
    return Buffer.concat([Buffer.from(this.root + sep), Buffer.from(path, "latin1")]);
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
