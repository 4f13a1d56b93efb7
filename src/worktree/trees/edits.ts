// The differences between trees, as lists of files.
import { asInput, entriesOf, idFrom, type Raw } from "../run-git.ts";
import { gitOn, type Trees, withScratch } from "./store.ts";

export interface Entry {
  mode: string;
  id: string;
}

/** A side is absent where there is no such file. */
export interface Edit {
  path: Raw;
  from?: Entry;
  to?: Entry;
}

export const SYMLINK = "120000";
export const EXECUTABLE = "100755";
const FILE_MODES = ["100644", EXECUTABLE, SYMLINK];

export async function editsBetween({ git }: Pick<Trees, "git">, from: string, to: string): Promise<Edit[]> {
  if (from === to) return [];
  const entries = entriesOf(await git(["diff-tree", "-r", "-z", "--no-abbrev", from, to]));
  return entries.flatMap((path, index) => {
    if (index % 2 === 0) return [];
    const [fromMode, toMode, fromId, toId] = entries[index - 1]?.slice(1).split(" ") ?? [];
    return { path, from: entryOf(fromMode, fromId), to: entryOf(toMode, toId) };
  });
}

export async function pathsBetween(trees: Trees, from: string, to: string): Promise<Raw[]> {
  return (await editsBetween(trees, from, to)).map(({ path }) => path);
}

/** Reads `git ls-tree -r -z`, and leaves out submodules. */
export function entriesIn(listing: Raw): Map<Raw, Entry> {
  const files = new Map<Raw, Entry>();
  for (const line of entriesOf(listing)) {
    const tab = line.indexOf("\t");
    const entry = entryOf(line.slice(0, 6), line.slice(line.indexOf(" ", 7) + 1, tab));
    if (entry) files.set(line.slice(tab + 1), entry);
  }
  return files;
}

export async function filesIn({ git }: Trees, tree: string): Promise<Map<Raw, Entry>> {
  return entriesIn(await git(["ls-tree", "-r", "-z", tree]));
}

function entryOf(mode = "", id = ""): Entry | undefined {
  return FILE_MODES.includes(mode) ? { mode, id } : undefined;
}

export function reversed(edits: Edit[]): Edit[] {
  return edits.map(({ path, from, to }) => ({ path, from: to, to: from }));
}

/** The tree with these files as they are after their edits, whatever it had there. Without one, it starts empty. */
export async function withEdits(trees: Trees, tree: string | undefined, edits: Edit[]): Promise<string> {
  if (tree && edits.length === 0) return tree;
  return withScratch(trees, async (folder, index) => {
    const git = gitOn(trees, folder, index);
    if (tree) await git(["read-tree", tree]);
    await git(["update-index", "--add", "--replace", "-z", "--index-info"], asInput(indexLines(edits, trees)));
    return idFrom(git(["write-tree"]));
  });
}

/** For `git update-index --index-info`. Removals come first, as a file may take a folder's place. */
export function indexLines(edits: Edit[], { objectFormat }: Pick<Trees, "objectFormat">): Raw[] {
  const none = "0".repeat(objectFormat === "sha1" ? 40 : 64);
  return [
    ...edits.flatMap(({ path, to }) => (to ? [] : `0 ${none}\t${path}`)),
    ...edits.flatMap(({ path, to }) => (to ? `${to.mode} ${to.id}\t${path}` : [])),
  ];
}

/** Writes what the edits lead to into a folder that holds none of their paths. */
export async function writeEntries(trees: Trees, edits: Edit[], folder: string): Promise<void> {
  await withScratch(trees, async (_, index) => {
    const git = gitOn(trees, folder, index);
    await git(["update-index", "--add", "-z", "--index-info"], asInput(indexLines(edits, trees)));
    await git(["checkout-index", "--all"]);
  });
}
