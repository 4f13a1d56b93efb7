import { capture, filesOf } from "../capture.ts";
import { type IsolatedGit, reading, withIsolatedGit } from "../isolated-git.ts";
import type { Repository } from "../repository.ts";
import { entriesOf, fromRaw, type Raw } from "../run-git.ts";
import type { Snapshot } from "./catalog.ts";

export interface Change {
  path: Raw;
  change: "added" | "deleted" | "modified";
}

export interface Comparison {
  files: Change[];
  patch: string;
  /** Whether `patch` is only the start. */
  isCut: boolean;
}

/** What has changed from one snapshot to another, or else to the work tree. It writes nothing to the repository. */
export function compare(
  from: Snapshot,
  to: Snapshot | undefined,
  maxBytes: number,
  repository: Repository,
): Promise<Comparison> {
  return withIsolatedGit(repository, async (plain) => {
    const git = reading(plain, [from.objects, ...(to ? [to.objects] : [])]);
    const now = async () => (await capture(repository, git, { also: await filesOf(from.commit, git) })).tree;
    const later = to?.commit ?? (await now());
    const changes = await changesBetween(from.commit, later, git);
    const patch = await git(["diff-tree", "-r", "--patch", from.commit, later], { cutAt: maxBytes + 1 });
    const isCut = patch.length > maxBytes;
    return {
      files: changes.map(({ path, change }) => ({ path: fromRaw(path), change })),
      patch: fromRaw(isCut ? patch.slice(0, patch.lastIndexOf("\n", maxBytes - 1) + 1) : patch),
      isCut,
    };
  });
}

export async function changesBetween(from: string, to: string, git: IsolatedGit): Promise<Change[]> {
  const entries = entriesOf(await git(["diff-tree", "-r", "-z", "--name-status", from, to]));
  return entries.flatMap((path, index) => {
    const letter = entries[index - 1];
    return index % 2 === 0 ? [] : { path, change: letter === "A" ? "added" : letter === "D" ? "deleted" : "modified" };
  });
}
