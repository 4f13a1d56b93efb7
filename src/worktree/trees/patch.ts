import { isUtf8 } from "node:buffer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { sectionsByFile } from "../../base/patch-sections.ts";
import { entriesOf, fromRaw, type Raw } from "../run-git.ts";
import type { Change } from "./merge.ts";
import { type Trees, withScratch } from "./store.ts";

const MEGABYTE = 1024 * 1024;
/** A patch is held in memory, also by a supervisor that must stay small. */
const MAX_PATCH_MEGABYTES = 16;
/** Git is started again after each file that fills a whole reading. */
const MAX_READINGS = 4;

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
export async function patchOf(trees: Trees, change: Change, megabytes = MAX_PATCH_MEGABYTES): Promise<string> {
  const cutAt = megabytes * MEGABYTE + 1;
  const sections = await asText(trees, async (settings) => {
    const patch = await trees.git([...settings, ...diffOf(change)], { cutAt });
    if (patch.length < cutAt) return byFile(patch);
    const next = "Look at it with --stat, or in its worktree.";
    throw new BridgeError("FAILED", `The change makes a patch of more than ${megabytes} MB.`, next);
  });
  return sections.join("");
}

/** The same for each of `files`, which are its `statsOf`. Undefined for one that is over a limit, in megabytes. */
export async function patchesOf(
  trees: Trees,
  change: Change,
  files: FileStat[],
  most: { each: number; all: number },
): Promise<(string | undefined)[]> {
  const cutAt = MAX_PATCH_MEGABYTES * MEGABYTE;
  const sections = await asText(trees, async (settings) => {
    const read: (Raw | undefined)[] = [];
    for (let reading = 0; reading < MAX_READINGS && read.length < files.length; reading++) {
      const skip = reading > 0 ? [`--skip-to=${files[read.length]?.path}`] : [];
      const patch = await trees.git([...settings, ...diffOf(change, ...skip)], { cutAt });
      const some = byFile(patch);
      // A small file that the cut has gone through is read again.
      if (patch.length === cutAt && (some.at(-1)?.length ?? 0) <= most.each * MEGABYTE) some.pop();
      for (const section of some) read.push(section.length > most.each * MEGABYTE ? undefined : section);
    }
    return read;
  });
  let room = most.all * MEGABYTE;
  return files.map((_, index) => {
    const size = Buffer.byteLength(sections[index] ?? "");
    if (size > room) return undefined;
    room -= size;
    return sections[index];
  });
}

function diffOf({ base, tree }: Change, ...flags: string[]): string[] {
  return ["diff-tree", "-r", "-M", "--patch", "--binary", ...flags, base, tree];
}

async function asText(trees: Trees, read: (settings: string[]) => Promise<(Raw | undefined)[]>) {
  const sections = await read([]);
  const isFit = sections.map((section) => section === undefined || isText(section));
  const readAsBinary = (folder: string) => {
    writeFileSync(join(folder, "attributes"), "* -diff\n");
    return read(["-c", "core.quotePath=true", "-c", `core.attributesFile=${join(folder, "attributes")}`]);
  };
  const binary = isFit.includes(false) ? await withScratch(trees, readAsBinary) : [];
  return sections.map((section, index) => (isFit[index] ? section : binary[index])).map((raw) => raw && fromRaw(raw));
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

export function byFile(patch: Raw): Raw[] {
  return patch === "" ? [] : sectionsByFile(patch).map((sections) => sections.join(""));
}
