// On the usual disks of macOS and Windows, one file answers to several paths, which git takes for several files.
import { pathKey } from "../base/globs.ts";
import { groupBy } from "../base/group-by.ts";
import { foldersAround, foldersOf, type RawTree } from "./raw-tree.ts";
import { fromRaw, type Raw } from "./run-git.ts";
import { parentOf } from "./tree.ts";

/** Gives the function that finds, among `paths`, another spelling of a path, which leads to the same file. */
export function otherSpellingsAmong(paths: Iterable<Raw>, disk: RawTree): (path: Raw) => Raw | undefined {
  let byKey: Map<string, Raw[]> | undefined;
  return (path) => {
    const stats = disk.stat(path);
    if (!stats) return undefined;
    byKey ??= groupBy(paths, keyOf);
    return byKey.get(keyOf(path))?.find((other) => other !== path && disk.stat(other)?.ino === stats.ino);
  };
}

function keyOf(path: Raw, ignoresCase = true): string {
  return pathKey(/[\x80-\xff]/.test(path) ? fromRaw(path) : path, ignoresCase);
}

/** Whether the disk lists an existing path in just these letters. */
export function isSpeltSo(path: Raw, disk: RawTree): boolean {
  return [path, ...foldersAround(path)].every((part) => disk.entriesIn(parentOf(part)).includes(part));
}

/** Of the files that git calls new, those that are, and the known paths that they have replaced by a change of case. */
export function withCaseRenames(found: Raw[], known: Raw[], disk: RawTree): { added: Raw[]; replaced: Raw[] } {
  const otherSpellingOf = otherSpellingsAmong(known, disk);
  let folders: Set<Raw> | undefined;
  const replaced: Raw[] = [];
  const added = found.filter((path) => {
    const before = otherSpellingOf(path);
    // Two hard links are two files.
    if (before === undefined || isSpeltSo(before, disk)) return true;
    // A repository may have both `Docs/a` and `docs/b`, which such a disk keeps in one folder. Nobody has renamed that.
    folders ??= new Set(foldersOf(known));
    const isMerged = foldersAround(path).some((folder) => folders?.has(folder) && !before.startsWith(`${folder}/`));
    if (isMerged || keyOf(path, false) === keyOf(before, false)) return false;
    replaced.push(before);
    return true;
  });
  return { added, replaced };
}

/**
 * `listed` and `also`, with one path for a file that `also` would add under a second spelling. A merge would take the two
 * for two files, and so a change of letter case for a removal.
 */
export function withEachFileOnce(listed: Raw[], also: Raw[], disk: RawTree): Set<Raw> {
  const all = new Set(listed);
  const added = also.filter((path) => !all.has(path));
  for (const path of added) all.add(path);
  const otherSpellingOf = otherSpellingsAmong(all, disk);
  for (const path of added) {
    const other = all.has(path) ? otherSpellingOf(path) : undefined;
    if (other === undefined || !all.has(other)) continue;
    if (!isSpeltSo(path, disk)) all.delete(path);
    else if (!isSpeltSo(other, disk)) all.delete(other);
  }
  return all;
}
