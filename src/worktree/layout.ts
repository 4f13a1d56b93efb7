// Where git keeps a checkout's repository, in each of its layouts. Starting git is slow, and fails in some sandboxes.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { systemCodeOf } from "../base/errors.ts";
import { noteFault } from "../base/faults.ts";
import { markOf } from "./mark.ts";

export interface Checkout {
  workTree: string;
  /** The git folder that all the repository's checkouts share. */
  gitFolder: string;
  /** The main checkout. Where there is none, or git does not say where it is, the git folder. */
  root: string;
  /** Absent for a linked worktree whose repository is no longer where it points. */
  mark?: string;
}

/** A repository is untrusted, and no file that is read here is honestly longer. */
const MAX_BYTES = 1024 * 1024;

/** The checkout whose top is this folder, if there is one. */
export function checkoutAt(workTree: string): Checkout | undefined {
  try {
    const dotGit = join(workTree, ".git");
    const stats = statSync(dotGit, { throwIfNoEntry: false });
    if (stats?.isFile()) return linkedAt(workTree);
    // Codex's sandbox puts an empty `.git` into folders that have none.
    if (!stats || !existsSync(join(dotGit, "HEAD"))) return undefined;
    return { workTree, gitFolder: dotGit, root: workTree, mark: markOf(dotGit, stats) };
  } catch (error) {
    // A folder on the way up may be closed to us.
    if (!["EACCES", "EPERM", "ENOTDIR"].includes(systemCodeOf(error) ?? ""))
      noteFault("reading a repository's layout", error);
    return undefined;
  }
}

function linkedAt(workTree: string): Checkout | undefined {
  const own = pointerIn(workTree);
  if (!own) return undefined;
  if (!existsSync(own)) {
    const isWorktree = basename(dirname(own)) === "worktrees";
    return { workTree, gitFolder: isWorktree ? dirname(dirname(own)) : own, root: workTree };
  }
  // Only a linked worktree has this file. A submodule has none, and is a project of its own.
  const common = textIn(join(own, "commondir"));
  const gitFolder = common ? realpathSync.native(resolve(own, common)) : own;
  return { workTree, gitFolder, root: common ? mainCheckoutOf(gitFolder) : workTree, mark: markOf(gitFolder) };
}

function mainCheckoutOf(gitFolder: string): string {
  if (basename(gitFolder) === ".git") return dirname(gitFolder);
  // A submodule's settings name its checkout. A bare repository often lies in a folder that points to it.
  const named = /^\s*worktree\s*=\s*"?([^"\r\n]+)/im.exec(textIn(join(gitFolder, "config")))?.[1];
  const candidate = resolve(gitFolder, named?.trim() ?? "..");
  return pointerIn(candidate) === gitFolder ? realpathSync.native(candidate) : gitFolder;
}

/** Where a folder's `.git` file points. */
function pointerIn(folder: string): string | undefined {
  const pointer = /^gitdir: (.+)/.exec(textIn(join(folder, ".git")))?.[1];
  const path = pointer && resolve(folder, pointer.trim());
  return path && existsSync(path) ? realpathSync.native(path) : path;
}

function textIn(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= MAX_BYTES ? readFileSync(file, "utf8").trim() : "";
}

/** Our folder in a git folder. */
export const PRIVATE_FOLDER = "agentbridge";
