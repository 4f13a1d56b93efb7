import type { Env } from "../settings/paths.ts";
import { capture, filesOf } from "./capture.ts";
import { isObjectId } from "./head.ts";
import { withIsolatedGit } from "./isolated-git.ts";
import { openRepository } from "./repository.ts";
import { entriesOf, fromRaw } from "./run-git.ts";

interface FileDiff {
  path: string;
  /** In lines. Zero for a binary file. */
  added: number;
  removed: number;
}

/** How the files on disk differ from a commit, by default the last. It writes nothing to the repository. */
export async function diffSummary(workTree: string, since: string | undefined, env: Env): Promise<FileDiff[]> {
  const repository = await openRepository(workTree, env);
  return withIsolatedGit(repository, async (git) => {
    // Before the first commit, that is the empty tree.
    const base = [since, repository.head].find(isObjectId) ?? (await git(["mktree"])).trim();
    const { tree } = await capture(repository, git, { also: await filesOf(base, git) });
    const lines = await git(["diff-tree", "-r", "--ignore-submodules=all", "-z", "--numstat", base, tree]);
    return entriesOf(lines).map((line) => {
      const [added, removed, ...path] = fromRaw(line).split("\t");
      return { path: path.join("\t"), added: Number(added) || 0, removed: Number(removed) || 0 };
    });
  });
}
