// Makes a folder of files a linked worktree of the person's repository, and of each of its submodules. Every task gets
// a new link, so nothing that one has done in git shows in the next.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { isWithin } from "../../settings/paths.ts";
import { namesIn, savedJson, savedText, saveJson, sleep } from "../../system/files.ts";
import { commonFolderOf, gitFolderOf } from "../head.ts";
import { AUTHOR_EMAIL } from "../isolated-git.ts";
import { makeFolders, RawTree } from "../raw-tree.ts";
import { openRepository, type Repository } from "../repository.ts";
import { asInput, fromRaw, idFrom, type Raw } from "../run-git.ts";
import { fromTop, type Part } from "../trees/listing.ts";
import { copyIndex } from "../trees/store.ts";
import type { Slot } from "./slot.ts";

const ATTEMPTS = 8;
const OWN_INDEX = ["core.splitIndex", "index.sparse", "core.untrackedCache"].flatMap((name) => ["-c", `${name}=false`]);

export interface Link {
  prefix: Raw;
  /** The repository's git folder. */
  common: string;
  /** The worktree's own part of that. Absent until git has made it. */
  own?: string;
  head: string;
}

export function linksOf({ home }: Slot): Link[] {
  return savedJson(join(home, "links.json")) ?? [];
}

/** `head` is for the checkout itself, in place of its own. */
export async function linkGit(slot: Slot, parts: Part[], head?: string): Promise<void> {
  unlinkGit(slot);
  // Git takes a submodule without a folder for a deleted one.
  for (const path of fromTop(parts, ({ submodules }) => submodules)) makeFolders(path, slot.folder);
  const links: Link[] = [];
  for (const part of parts) {
    const { prefix, repository } = part;
    if (!new RawTree(slot.folder).folder(prefix.slice(0, -1))) continue;
    const start = (prefix ? undefined : head) ?? repository.head ?? (await emptyCommit(repository));
    const link: Link = { prefix, common: commonFolderOf(repository.workTree), head: start };
    links.push(link);
    saveJson(join(slot.home, "links.json"), links);
    link.own = await addWorktree(slot, link, repository);
    saveJson(join(slot.home, "links.json"), links);
    await fillIndex(slot, link, part);
  }
}

/** Git would forget a worktree whose folder has gone only after months. */
export function unlinkGit(slot: Slot): void {
  const links = linksOf(slot);
  for (const common of new Set(links.map((link) => link.common))) {
    for (const name of namesIn(join(common, "worktrees"))) {
      const own = join(common, "worktrees", name);
      const named = savedText(join(own, "gitdir"))?.trim();
      const isOurs = named && [slot.folder, slot.home].some((folder) => isWithin(resolve(own, named), folder));
      if (isOurs) rmSync(own, { recursive: true, force: true, maxRetries: 3 });
    }
  }
  const disk = new RawTree(slot.folder);
  for (const { prefix } of links) if (disk.stat(`${prefix}.git`)?.isFile()) rmSync(disk.onDisk(`${prefix}.git`));
  rmSync(join(slot.home, "links.json"), { force: true });
}

/** Whether git still works there. After a move of the repository, the links are first pointed at its new place. */
export function repairLinks(slot: Slot, { workTree }: Pick<Repository, "workTree">): boolean {
  const links = linksOf(slot);
  const disk = new RawTree(slot.folder);
  for (const link of links) {
    const source = join(workTree, fromRaw(link.prefix));
    if (!link.own || !existsSync(join(source, ".git")) || !disk.folder(link.prefix.slice(0, -1))) return false;
    const common = commonFolderOf(source);
    const own = join(common, "worktrees", basename(link.own));
    const dotGit = dotGitOf(slot, link);
    const named = savedText(join(own, "gitdir"))?.trim();
    if (!named || resolve(own, named) !== dotGit) return false;
    if (!disk.folder(`${link.prefix}.git`)) pointAt(own, dotGit);
    Object.assign(link, { common, own });
  }
  saveJson(join(slot.home, "links.json"), links);
  return links.length > 0;
}

/** Git adds a worktree only in an empty folder, so it gets one, and the link is then moved. */
async function addWorktree(slot: Slot, link: Link, { git }: Repository): Promise<string> {
  const empty = join(slot.home, "link", basename(slot.folder));
  for (let attempt = 1; ; attempt++) {
    rmSync(dirname(empty), { recursive: true, force: true });
    try {
      // Git's own checkout would run the repository's filters.
      await git(["worktree", "add", "--force", "--detach", "--no-checkout", empty, link.head]);
      break;
    } catch (error) {
      // Git takes no lock on its list of worktrees, and fails when it meets an entry that another git is half through.
      if (attempt === ATTEMPTS) throw error;
      await sleep(attempt * 30 * Math.random());
    }
  }
  const own = gitFolderOf(empty);
  const dotGit = dotGitOf(slot, link);
  if (!lstatSync(dotGit, { throwIfNoEntry: false })?.isDirectory()) pointAt(own, dotGit);
  // Git finds the worktree by taking `/.git` off this, on Windows too.
  writeFileSync(join(own, "gitdir"), `${dotGit.replaceAll(sep, "/")}\n`);
  rmSync(dirname(empty), { recursive: true, force: true });
  return own;
}

/** The index has the last commit, so what the person has not committed is not committed here either. */
async function fillIndex(slot: Slot, { prefix, own = "", head }: Link, { repository, skipped, assumed }: Part) {
  const folder = join(slot.folder, fromRaw(prefix));
  const run = (args: string[], options = {}) =>
    repository.git([...OWN_INDEX, ...args], { ...options, cwd: folder, env: { GIT_DIR: own } });
  // Git in a sandbox cannot save what it has found out about the files, and would read them all at every call.
  const known = join(slot.home, `git-index-${createHash("sha256").update(prefix).digest("hex").slice(0, 8)}`);
  const index = join(own, "index");
  copyIndex(known, index);
  if (!existsSync(known) || savedText(`${known}-head`) !== head) await run(["read-tree", "--reset", head]);
  await run(["update-index", "-q", "--ignore-missing", "--ignore-submodules", "--refresh"]);
  rmSync(`${known}-head`, { force: true });
  copyIndex(index, known);
  writeFileSync(`${known}-head`, head);
  if (head !== repository.head) return;
  const mark = async (flag: string, paths: Raw[]) => {
    const committed = paths.length > 0 ? new Set((await run(["ls-files", "-z"])).split("\0")) : undefined;
    if (committed)
      await run(["update-index", flag, "-z", "--stdin"], asInput(paths.filter((path) => committed.has(path))));
  };
  await mark("--skip-worktree", skipped);
  await mark("--assume-unchanged", assumed);
}

/** The repository as a link sees it, whatever has become of the worktree's `.git` file. */
export async function repositoryOf(slot: Slot, { prefix, own = "" }: Link, env: Repository["env"]) {
  return openRepository(join(slot.folder, fromRaw(prefix)), env, own);
}

/** A worktree needs a commit, and this one holds nothing. */
async function emptyCommit({ git }: Repository): Promise<string> {
  const author = `agentbridge <${AUTHOR_EMAIL}> 0 +0000`;
  const input = `tree ${await idFrom(git(["mktree"]))}\nauthor ${author}\ncommitter ${author}\n\nBefore the first commit\n`;
  return idFrom(git(["hash-object", "-t", "commit", "-w", "--stdin"], { input }));
}

function dotGitOf({ folder }: Slot, { prefix }: Link): string {
  return join(folder, fromRaw(prefix), ".git");
}

/** An agent may have put a symlink in the file's place. */
function pointAt(own: string, dotGit: string): void {
  rmSync(dotGit, { force: true });
  writeFileSync(dotGit, `gitdir: ${own}\n`, { flag: "wx" });
}
