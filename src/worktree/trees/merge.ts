import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { uniqueId } from "../../system/files.ts";
import { entriesOf, idFrom, type Raw } from "../run-git.ts";
import { type Edit, filesIn, withEdits } from "./edits.ts";
import type { Trees } from "./store.ts";

/** One tree that was made from another. */
export interface Change {
  base: string;
  tree: string;
}

export interface Merged {
  /** Where there is a conflict in a text, it has git's markers. */
  tree: string;
  conflicts: Raw[];
}

/** What the markers call the two sides. */
export const SIDES = ["checkout", "task"] as const;
const BESIDE = "~task";
const MARKER = `^(<<<<<<<+ ${SIDES[0]}|>>>>>>>+ ${SIDES[1]})/`;

/** Applies a change to another tree. It touches no checkout. */
export async function merge(trees: Trees, change: Change, onto: string): Promise<Merged> {
  const plain = withoutMerging(change, onto);
  if (plain) return plain;
  const commits = await commitsOf(trees, change, onto);
  // A marker names its side as the command line does, so each side gets a ref.
  const mark = uniqueId().slice(0, 6);
  const names = SIDES.map((side) => `${side}/${mark}`);
  const refs = names.map((name) => join(trees.folder, "refs", name));
  try {
    for (const [index, ref] of refs.entries()) {
      mkdirSync(dirname(ref), { recursive: true });
      writeFileSync(ref, `${commits[index]}\n`);
    }
    return await mergeNamed(trees, names);
  } finally {
    for (const ref of refs) rmSync(ref, { force: true });
  }
}

/** The same for a reader, who may be in a sandbox. The sides are named as `git describe` would, which needs no ref. */
export async function mergeOnTrial(trees: Trees, change: Change, onto: string): Promise<Merged> {
  const plain = withoutMerging(change, onto);
  if (plain) return plain;
  const commits = await commitsOf(trees, change, onto);
  return mergeNamed(
    trees,
    SIDES.map((side, index) => `${side}-0-g${commits[index]?.slice(0, 12)}`),
  );
}

function withoutMerging({ base, tree }: Change, onto: string): Merged | undefined {
  if (base === onto || tree === onto) return { tree, conflicts: [] };
  return base === tree ? { tree: onto, conflicts: [] } : undefined;
}

/** Their time is fixed, so that the same merge gives the same markers. */
async function commitsOf({ git }: Trees, { base, tree }: Change, onto: string): Promise<string[]> {
  const env = { GIT_AUTHOR_DATE: "@0 +0000", GIT_COMMITTER_DATE: "@0 +0000" };
  const commit = (of: string, ...more: string[]) => idFrom(git(["commit-tree", "-m", "Merge", of, ...more], { env }));
  const parent = await commit(base);
  return Promise.all([onto, tree].map((side) => commit(side, "-p", parent)));
}

async function mergeNamed({ git }: Trees, names: string[]): Promise<Merged> {
  const flags = ["--write-tree", "-z", "--name-only", "--no-messages"];
  const [tree = "", ...conflicts] = entriesOf(await git(["merge-tree", ...flags, ...names], { mayDiffer: true }));
  return { tree, conflicts };
}

export function inverse({ base, tree }: Change): Change {
  return { base: tree, tree: base };
}

/**
 * Where markers cannot show a conflict, as in an image or a file that one side has deleted, git has taken a side. So the
 * checkout's stays, and the task's is put beside it. It is an empty file where the task has deleted it.
 */
export async function withBothSides(trees: Trees, merged: Merged, change: Change, onto: string): Promise<Merged> {
  const marked = new Set(await markedIn(trees, merged.tree, merged.conflicts));
  const unmarked = merged.conflicts.filter((path) => !marked.has(path));
  if (unmarked.length === 0) return merged;
  const [ours, theirs, both] = await Promise.all([
    filesIn(trees, onto),
    filesIn(trees, change.tree),
    filesIn(trees, merged.tree),
  ]);
  const empty = { mode: "100644", id: await idFrom(trees.git(["hash-object", "-w", "--stdin"])) };
  const edits = unmarked.flatMap((path): Edit[] => [
    { path, to: ours.get(path) },
    { path: path + BESIDE, to: theirs.get(path) ?? (ours.has(path) ? empty : (both.get(path) ?? empty)) },
  ]);
  const tree = await withEdits(trees, merged.tree, edits);
  return { tree, conflicts: [...marked, ...unmarked.map((path) => path + BESIDE)] };
}

/** Those of the paths that still have our markers, or are a task's side that was put beside a file. */
export async function unresolved(trees: Trees, tree: string, paths: Raw[]): Promise<Raw[]> {
  const beside = paths.filter((path) => path.endsWith(BESIDE));
  const files = beside.length > 0 ? await filesIn(trees, tree) : undefined;
  return [...(await markedIn(trees, tree, paths)), ...beside.filter((path) => files?.has(path))];
}

async function markedIn(trees: Trees, tree: string, paths: Raw[]): Promise<Raw[]> {
  if (paths.length === 0) return [];
  const files = await filesIn(trees, tree);
  const only = await withEdits(
    trees,
    undefined,
    paths.map((path) => ({ path, to: files.get(path) })),
  );
  const empty = await withEdits(trees, undefined, []);
  return entriesOf(await trees.git(["diff-tree", "-r", "-z", "--name-only", `-G${MARKER}`, empty, only]));
}
