import { isUtf8 } from "node:buffer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { entriesOf, fromRaw, type Raw } from "../run-git.ts";
import type { Change } from "./merge.ts";
import { type Trees, withScratch } from "./store.ts";

/** A patch is held in memory, also by a supervisor that must stay small. */
export const MAX_PATCH_MEGABYTES = 16;

export interface FileStat {
  path: string;
  change: "added" | "modified" | "deleted" | "renamed";
  /** Where a renamed file was. */
  from: string | null;
  /** In lines. Null for a binary file. */
  added: number | null;
  removed: number | null;
}

const CHANGES: Record<string, FileStat["change"]> = { A: "added", D: "deleted", R: "renamed" };

export async function statsOf({ git }: Trees, { base, tree }: Change): Promise<FileStat[]> {
  const entries = entriesOf(await git(["diff-tree", "-r", "-z", "-M", "--raw", "--numstat", base, tree])).map(fromRaw);
  const files: FileStat[] = [];
  let at = 0;
  const next = () => entries[at++] ?? "";
  while (entries[at]?.startsWith(":")) {
    const change = CHANGES[next().split(" ")[4]?.[0] ?? ""] ?? "modified";
    const from = change === "renamed" ? next() : null;
    files.push({ path: next(), change, from, added: null, removed: null });
  }
  for (const file of files) {
    const [added, removed] = next().split("\t");
    if (added !== "-") Object.assign(file, { added: Number(added), removed: Number(removed) });
    if (file.from !== null) at += 2;
  }
  return files;
}

/** For `git apply`. A file whose text is not UTF-8 is given as a binary one, so that the patch can pass through JSON. */
export async function patchOf(trees: Trees, { base, tree }: Change): Promise<string> {
  const cutAt = MAX_PATCH_MEGABYTES * 1024 * 1024 + 1;
  const diff = async (...settings: string[]) => {
    const args = [...settings, "diff-tree", "-r", "-M", "--patch", "--binary", base, tree];
    const patch = await trees.git(args, { cutAt });
    if (patch.length < cutAt) return patch;
    const next = "Look at it with --stat, or in its worktree.";
    throw new BridgeError("FAILED", `The change makes a patch of more than ${MAX_PATCH_MEGABYTES} MB.`, next);
  };
  const patch = await diff();
  if (isText(patch)) return fromRaw(patch);
  const binary = await withScratch(trees, async (folder) => {
    writeFileSync(join(folder, "attributes"), "* -diff\n");
    return byFile(await diff("-c", "core.quotePath=true", "-c", `core.attributesFile=${join(folder, "attributes")}`));
  });
  return fromRaw(
    byFile(patch)
      .map((section, index) => (isText(section) ? section : binary[index]))
      .join(""),
  );
}

/** For reading: binary files are only named, and it is cut at a line's end. */
export async function startOfPatch({ git }: Trees, { base, tree }: Change, most: number, flags: string[] = []) {
  const patch = await git(["diff-tree", "-r", "-M", "--patch", ...flags, base, tree], { cutAt: most + 1 });
  const isCut = patch.length > most;
  return { text: fromRaw(isCut ? patch.slice(0, patch.lastIndexOf("\n", most - 1) + 1) : patch), isCut };
}

function isText(raw: Raw): boolean {
  return isUtf8(Buffer.from(raw, "latin1")) && !raw.includes("\0");
}

function byFile(patch: Raw): Raw[] {
  return patch.split(/(?<=\n)(?=diff --git )/);
}
