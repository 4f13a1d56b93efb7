// A git folder of our own, in which the states of checkouts and worktrees are kept as trees, byte for byte as on disk.
// It borrows nothing from any repository, so no `git gc` there can spoil it, and no push or clone can publish it.
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BridgeError, messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { renamePatiently, uniqueId } from "../../system/files.ts";
import { gitVariables } from "../git.ts";
import { AS_ON_DISK, configOf, HEAD, ownOptions, reading, writing } from "../isolated-git.ts";
import type { Repository } from "../repository.ts";
import { gitRunner, type RunGit } from "../run-git.ts";

export interface Trees {
  folder: string;
  /** For files that last only as long as one operation. */
  scratch: string;
  objectFormat: Repository["objectFormat"];
  /** It has no work tree, and reads none of a repository's settings. */
  git: RunGit;
}

type Source = Pick<Repository, "program" | "env" | "objectFormat">;

/** The first that can merge without a work tree. */
const OLDEST_GIT = [2, 38] as const;

const SETTINGS = `[core]
bare = true
compression = 1
fsync = loose-object,index
fsyncMethod = batch
[gc]
auto = 0
[merge]
directoryRenames = false
`;

const newEnough = new Set<string>();

export async function openTrees(state: string, source: Source): Promise<Trees> {
  const trees = existingTrees(state, source);
  if (!newEnough.has(source.program)) {
    const problem = versionProblem(await gitRunner(source.program, [], state, gitVariables(source.env))(["version"]));
    if (problem) throw new BridgeError("FAILED", problem, "Install a newer git.");
    newEnough.add(source.program);
  }
  if (!existsSync(trees.folder)) create(trees);
  return trees;
}

export function existingTrees(state: string, { program, env, objectFormat }: Source): Trees {
  const folder = join(state, `trees-${objectFormat}`);
  const own = { HOME: folder, XDG_CONFIG_HOME: folder, GIT_CONFIG_NOSYSTEM: "1", GIT_DIR: folder };
  const git = gitRunner(program, ownOptions(), folder, { ...gitVariables(env), ...own });
  return { folder, scratch: join(folder, "scratch"), objectFormat, git };
}

/** Takes what `git version` prints. */
export function versionProblem(printed: string): string | undefined {
  const [version = "", major, minor] = /(\d+)\.(\d+)\S*/.exec(printed) ?? [];
  const isOld = (Number(major) - OLDEST_GIT[0] || Number(minor) - OLDEST_GIT[1]) < 0;
  return isOld ? `Worktrees need git ${OLDEST_GIT.join(".")} or later, and this is ${version}.` : undefined;
}

function create(trees: Trees): void {
  const draft = mkdtempSync(`${trees.folder}-`);
  for (const name of ["refs", "info", "objects", "indexes", "scratch"]) mkdirSync(join(draft, name));
  const files = { HEAD, config: configOf(trees) + SETTINGS, "info/attributes": `${AS_ON_DISK} !merge\n` };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(draft, name), content, { flush: true });
  try {
    renamePatiently(draft, trees.folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Another process may have been quicker.
    if (!existsSync(trees.folder)) throw error;
  }
}

/**
 * The same trees for a caller that only looks, and may be in a sandbox. What it adds is gone afterwards. A sandbox may
 * allow only the data folder, or no writing at all, which still does for a change that has been recorded.
 */
export async function withoutKeeping<Result>(
  trees: Trees,
  data: string,
  use: (trees: Trees) => Promise<Result>,
): Promise<Result> {
  const scratch = scratchIn(tmpdir()) ?? scratchIn(data);
  if (!scratch)
    return use(trees).catch((error) => {
      throw new BridgeError(
        "FAILED",
        `The change cannot be read from here, where no temporary folder can be made (${oneLine(messageOf(error))}).`,
        "In a sandbox, use the MCP tool bridge_diff.",
      );
    });
  try {
    return await use({ ...trees, scratch, git: writing(reading(trees.git, [join(trees.folder, "objects")]), scratch) });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function scratchIn(folder: string): string | undefined {
  try {
    return mkdtempSync(join(folder, "agentbridge-trees-"));
  } catch {
    // The caller has another way.
    return undefined;
  }
}

/** Their git, on the files of a folder. */
export function gitOn({ git }: Trees, workTree: string, index: string): RunGit {
  const own = { GIT_WORK_TREE: workTree, GIT_INDEX_FILE: index };
  return (args, options) => git(args, { ...options, cwd: workTree, env: { ...own, ...options?.env } });
}

/** Gives `use` a folder to itself, and the path of an index in it. */
export async function withScratch<Result>(
  trees: Trees,
  use: (folder: string, index: string) => Promise<Result>,
): Promise<Result> {
  const folder = join(trees.scratch, uniqueId());
  mkdirSync(join(folder, "files"), { recursive: true });
  try {
    return await use(join(folder, "files"), join(folder, "index"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Git goes by an index's own time to tell which files may have changed unseen, so a copy must keep that. */
export function copyIndex(from: string, to: string): void {
  if (!existsSync(from)) return;
  const { mtimeMs } = statSync(from);
  copyFileSync(from, to);
  utimesSync(to, mtimeMs / 1000, Math.floor(mtimeMs) / 1000);
}
