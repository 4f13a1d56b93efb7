import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "../base/errors.ts";
import {
  type FileChange,
  type HandIn,
  MAX_RECORDED_FILES,
  type RecordedFile,
  type Start,
} from "../board/model/code.ts";
import { type Env, fromRoot, isWithin } from "../settings/paths.ts";
import { type Fingerprints, openFingerprints } from "./fingerprint.ts";
import { openGit } from "./git.ts";
import { headCommit, isObjectId } from "./head.ts";
import { type Touched, touchedFiles } from "./touched.ts";
import { Tree } from "./tree.ts";

interface SurveyRequest {
  workTree: string;
  isRepository: boolean;
  start: Start;
  /** What `--files` has named, from the root of the work tree. */
  named: string[];
  /** The task's own files, likewise. */
  expected: string[];
  env: Env;
}

/** The files changed since the claim, as they are now. What cannot be found out is said, and never thrown. */
export async function survey(request: SurveyRequest): Promise<HandIn<string>> {
  const { workTree, isRepository, start, named, env } = request;
  const tree = new Tree(workTree);
  let commit = isRepository ? headCommit(workTree) : undefined;
  let touched: Touched[] | undefined;
  let unknown: string | undefined;
  const doubt = (reason: string) => {
    unknown ??= reason;
  };
  try {
    if (!isRepository) throw new Error("the project is not a git repository");
    const git = await openGit(workTree, env);
    touched = touchedFiles(
      { tree, git, since: Date.parse(start.at), expected: new Set(request.expected), doubt },
      start.commit,
    );
    commit ??= [git(workTree, "rev-list", "-1", "--ignore-missing", "HEAD", "--").trim()].find(isObjectId);
  } catch (error) {
    doubt(messageOf(error));
  }
  // Git has already said what changed in a folder.
  const wanted = new Set(
    named.flatMap((path) => (!tree.folder(path) ? path : touched ? [] : filesIn(path, tree, doubt))),
  );
  if (wanted.size === 0 && !touched?.length) return { workTree, commit, manifest: "[]", total: 0, unknown };

  const prints = await openFingerprints(tree);
  const changes = new Map<string, FileChange>([...wanted].map((path) => [path, "named"]));
  for (const file of touched ?? []) {
    const change = changeOf(file, prints);
    if (change) changes.set(file.path, change);
  }
  // Named files come first and untracked ones last, so a folder that should have been ignored crowds out neither.
  const files = [...changes]
    .slice(0, MAX_RECORDED_FILES)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, change]): RecordedFile => [path, change, prints.of(path)]);
  const digest = prints.digestOf(files);
  const manifest = JSON.stringify(files);
  return { workTree, commit, digest: files.length > 0 ? digest : undefined, manifest, total: changes.size, unknown };
}

function changeOf({ path, before, isGone }: Touched, prints: Fingerprints): FileChange | undefined {
  if (!before) return "added";
  if (isGone) return "deleted";
  return prints.equals(path, before) ? undefined : "modified";
}

function filesIn(folder: string, tree: Tree, doubt: (reason: string) => void): string[] {
  const files: string[] = [];
  try {
    for (const path of tree.filesIn(folder)) if (files.push(path) > MAX_RECORDED_FILES) break;
  } catch {
    doubt("a named folder cannot be read");
  }
  return files;
}

/** The files that git did not know, and that have been made since this time. */
export async function addedSince(
  time: string,
  commit: string | undefined,
  workTree: string,
  env: Env,
): Promise<string[]> {
  const tree = new Tree(workTree);
  const search = {
    tree,
    git: await openGit(workTree, env),
    since: Date.parse(time),
    expected: new Set<string>(),
    doubt() {},
  };
  const isNew = (path: string) => (tree.stat(path)?.birthtimeMs || Number.POSITIVE_INFINITY) >= search.since;
  return touchedFiles(search, commit).flatMap(({ path, before }) => (!before && isNew(path) ? path : []));
}

/** The recorded files that are no longer as they were. */
export async function changedSince(files: RecordedFile[], workTree: string): Promise<string[]> {
  const prints = await openFingerprints(new Tree(workTree));
  return files.filter(([path, , recorded]) => prints.of(path, recorded) !== recorded).map(([path]) => path);
}

/**
 * A path as somebody typed it in `folder`, from the root of the work tree. Agents give paths from the root wherever they
 * stand, so one that exists only there means that. Undefined if it is outside.
 */
export function pathInTree(typed: string, folder: string, workTree: string): string | undefined {
  const tree = new Tree(workTree);
  const readings = [folder, workTree]
    .filter((from) => isWithin(from, workTree))
    .map((from) => withRealParent(resolve(from, typed)))
    .filter((path) => isWithin(path, workTree))
    .map((path) => fromRoot(path, workTree));
  return readings.find((path) => path === "" || tree.stat(path)) ?? readings[0];
}

function withRealParent(path: string): string {
  try {
    return join(realpathSync.native(dirname(path)), basename(path));
  } catch {
    // Its folder need not exist.
    return path;
  }
}
