import type { Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { BridgeError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import { fromRoot, isWithin, pathsOf, realTarget } from "../settings/paths.ts";
import type { IsolatedGit } from "./isolated-git.ts";
import { isPlaceholder } from "./placeholders.ts";
import { RawTree } from "./raw-tree.ts";
import type { Repository } from "./repository.ts";
import { asInput, entriesOf, fromRaw, type Raw, toRaw } from "./run-git.ts";

const MAX_FILES = 200_000;
const MAX_GIGABYTES = 2;
/** A supervisor's heartbeat gets its turn after this many files. */
const FILES_AT_ONCE = 2000;

export interface Capture {
  tree: string;
  files: Map<Raw, Stats>;
  /** Submodules and other repositories inside the work tree. Their files are not in `tree`. */
  repositories: Raw[];
}

interface CaptureOptions {
  /** Files to take even if they are ignored. */
  also?: Raw[];
  /** Whether the tree names each submodule's commit, as the index does. */
  withSubmodules?: boolean;
}

/** Stores the tracked and untracked files as they are on disk. The isolated git's index holds them afterwards. */
export async function capture(
  repository: Repository,
  git: IsolatedGit,
  { also = [], withSubmodules }: CaptureOptions = {},
): Promise<Capture> {
  const { names, submodules, nested } = await listNames(repository);
  const isOurs = ownFiles(repository);
  const disk = new RawTree(repository.workTree);
  const files = new Map<Raw, Stats>();
  for (const [index, path] of [...new Set([...names, ...also])].entries()) {
    if (index % FILES_AT_ONCE === 0) await setImmediate();
    const stats = isOurs(path) ? undefined : disk.stat(path);
    if (isPlaceholder(path, stats)) continue;
    if (stats?.isFile() || stats?.isSymbolicLink()) files.set(path, stats);
    if (files.size > MAX_FILES) break;
  }
  checkSize(files);

  const present = [...submodules].filter(([path]) => disk.folder(path));
  if (withSubmodules && present.length > 0) {
    await git(["update-index", "-z", "--index-info"], asInput(present.map(([, entry]) => entry)));
  }
  // With --remove, a file that has gone since it was listed is no failure. Git adds sorted names fastest.
  await git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], asInput([...files.keys()].sort()));
  const tree = (await git(["write-tree"])).trim();
  return { tree, files, repositories: [...present.map(([path]) => path), ...nested] };
}

/** `others` is how many more files there are, which have been weighed before. */
export function checkSize(files: Map<Raw, Stats>, others = 0): void {
  if (files.size > 0 && files.size + others > MAX_FILES) throw tooMuch(`${MAX_FILES} files`, files, () => 1);
  const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  if (bytes > MAX_GIGABYTES * 1024 ** 3) throw tooMuch(`${MAX_GIGABYTES} GB`, files, ({ size }) => size);
}

export async function filesOf(treeish: string, git: IsolatedGit): Promise<Raw[]> {
  return entriesOf(await git(["ls-tree", "-r", "-z", "--name-only", treeish]));
}

/** The board and our settings may lie in the work tree, and must never be saved or rolled back with it. */
export function ownFiles({ workTree, env }: Repository): (path: Raw) => boolean {
  const { data, trusted, config } = pathsOf(env);
  // Many disks ignore letter case.
  const places = [data, trusted, config].map((place) =>
    toRaw(`${fromRoot(realTarget(place), workTree)}/`).toLowerCase(),
  );
  return (path) => {
    const folded = `${path}/`.toLowerCase();
    return places.some((place) => folded.startsWith(place));
  };
}

/** In a repository of dotfiles, what is not tracked is no part of the work: it is the person's keys and documents. */
export function isTrackedOnly({ workTree, env }: Repository): boolean {
  return isWithin(realTarget(pathsOf(env).home), workTree);
}

async function listNames(repository: Repository) {
  const others = isTrackedOnly(repository) ? [] : ["--others", "--exclude-standard"];
  const names: Raw[] = [];
  const nested: Raw[] = [];
  const submodules = new Map<Raw, Raw>();
  for (const line of entriesOf(await repository.git(["ls-files", "-z", "-t", "--stage", ...others]))) {
    const path = line.slice(line.startsWith("?") ? 2 : line.indexOf("\t") + 1);
    if (path.endsWith("/")) nested.push(path.slice(0, -1));
    else names.push(path);
    const commit = /^[^?] 160000 (\w+)/.exec(line)?.[1];
    if (commit) submodules.set(path, `160000 ${commit}\t${path}`);
  }
  return { names, submodules, nested };
}

function tooMuch(limit: string, files: Map<Raw, Stats>, weigh: (stats: Stats) => number): BridgeError {
  const weights = new Map<Raw, number>();
  for (const [path, stats] of files) {
    const top = path.replace(/\/.*/s, "/");
    weights.set(top, (weights.get(top) ?? 0) + weigh(stats));
  }
  const [heaviest] = [...weights].reduce((a, b) => (b[1] > a[1] ? b : a));
  return new BridgeError(
    "BAD_INPUT",
    `The work tree holds more than ${limit}, not counting what is ignored. The largest part is ${quoted(fromRaw(heaviest), 200)}.`,
    "Add what is generated or downloaded to .gitignore.",
  );
}
