// What tells one repository from another, wherever it lies, without a write to it and without starting git. A rename
// keeps its git folder's inode and time of birth. A move to another disk, or a restored backup, keeps only the time of
// the `description` file, which git writes as it makes the repository. A clone has neither.
import { type Stats, statSync } from "node:fs";
import { join } from "node:path";

export function markOf(gitFolder: string, { dev, ino, birthtimeMs }: Stats = statSync(gitFolder)): string {
  const made = statSync(join(gitFolder, "description"), { throwIfNoEntry: false })?.mtimeMs;
  return [dev, ino, birthtimeMs, made === undefined ? "" : Math.round(made)].join(":");
}

/**
 * How two marks are related. `same`: one folder on the disk. `carried`: one was made from the other on another disk.
 * `copied`: on the same disk. `reused`: only the inode is alike, and git has left no date to go by.
 */
export function likenessOf(one = "", other = ""): "same" | "carried" | "copied" | "reused" | undefined {
  const [ours, theirs] = [one.split(":"), other.split(":")];
  const [disk, inode, birth, made] = [0, 1, 2, 3].map((index) => Boolean(ours[index]) && ours[index] === theirs[index]);
  // Some disks keep no time of birth, and give 0 or the time of the last change.
  if (inode && (made || (birth && ours[2] !== "0"))) return "same";
  if (made) return disk ? "copied" : "carried";
  return inode && !ours[3] && !theirs[3] ? "reused" : undefined;
}
