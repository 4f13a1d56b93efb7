import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { READ, withPlainFile } from "../system/files.ts";

/** Nothing else from the journal or a repository may stand where git expects a commit. */
export function isObjectId(value: unknown): value is string {
  return typeof value === "string" && /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(value);
}

/** The commit that is checked out, without starting git. Undefined before the first one, and with refs in a reftable. */
export function headCommit(workTree: string): string | undefined {
  try {
    const own = gitFolderOf(workTree);
    const head = read(join(own, "HEAD"));
    const ref = /^ref: (refs\/.+)/.exec(head)?.[1];
    const commit = ref ? commitOfRef(ref, resolve(own, read(join(own, "commondir")))) : head;
    return isObjectId(commit) ? commit : undefined;
  } catch {
    // Whoever needs to know asks git.
    return undefined;
  }
}

/** The name of the branch that is checked out, without starting git. Undefined if none is, and with refs in a reftable. */
export function branchAt(workTree: string): string | undefined {
  const name = /^ref: refs\/heads\/(.+)/.exec(read(join(gitFolderOf(workTree), "HEAD")))?.[1];
  return name === ".invalid" ? undefined : name;
}

const UNDER_WAY = {
  "rebase-merge": "a rebase",
  "rebase-apply": "a rebase",
  MERGE_HEAD: "a merge",
  CHERRY_PICK_HEAD: "a cherry-pick",
  REVERT_HEAD: "a revert",
  BISECT_LOG: "a bisection",
};

/** Such as "a rebase", if the person is in the middle of one. */
export function operationAt(workTree: string): string | undefined {
  const folder = gitFolderOf(workTree);
  return Object.entries(UNDER_WAY).find(([file]) => existsSync(join(folder, file)))?.[1];
}

/** Whether git could work there. A `.git` that holds no objects only marks a project. */
export function isRealCheckout(workTree: string): boolean {
  return existsSync(join(workTree, ".git")) && existsSync(join(commonFolderOf(workTree), "objects"));
}

/** A linked worktree and a submodule have a file that says where theirs is. */
export function gitFolderOf(workTree: string): string {
  const dotGit = join(workTree, ".git");
  return statSync(dotGit).isFile() ? resolve(workTree, read(dotGit).replace(/^gitdir: /, "")) : dotGit;
}

/** The git folder that all of a repository's work trees share. */
export function commonFolderOf(workTree: string): string {
  const own = gitFolderOf(workTree);
  return resolve(own, read(join(own, "commondir")));
}

/** False if no ref's name starts with `prefix`, without starting git. Only git can read a reftable. */
export function mayHaveRefs(prefix: string, common: string): boolean {
  const isThere = (name: string) => existsSync(join(common, name));
  return isThere(prefix) || isThere("reftable") || read(join(common, "packed-refs")).includes(` ${prefix}`);
}

function commitOfRef(ref: string, common: string): string | undefined {
  if (ref.includes("..")) return undefined;
  const loose = read(join(common, ref));
  if (loose) return loose;
  const packed = `${read(join(common, "packed-refs"))}\n`;
  const end = packed.indexOf(` ${ref}\n`);
  return end === -1 ? undefined : packed.slice(packed.lastIndexOf("\n", end) + 1, end);
}

function read(path: string): string {
  return existsSync(path) ? withPlainFile(path, READ, (fd) => readFileSync(fd, "utf8").trim()) : "";
}
