// For the repositories in which nobody runs a snapshot command, whose snapshots have to move and expire too.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { noting } from "../../base/faults.ts";
import { knownFolders } from "../../settings/known-folders.ts";
import { type Env, pathsOf } from "../../settings/paths.ts";
import { commonFolderOf, gitFolderOf, mayHaveRefs } from "../head.ts";
import { removeStaleGitFolders } from "../isolated-git.ts";
import { PRIVATE_FOLDER } from "../layout.ts";
import { openRepository, type Repository } from "../repository.ts";
import { moveOldSnapshots, OLD_REFS } from "./format-1.ts";
import { isBeingStaged, removeLooseCopies } from "./loose-copies.ts";

/** Gives `tidy` each known repository that has snapshots. One that fails does not stop the rest. */
export async function tidyRepositories(
  env: Env,
  tidy: (repository: Repository) => Promise<unknown> = moveOldSnapshots,
): Promise<void> {
  const paths = pathsOf(env);
  const seen = new Set<string>();
  const withContext = async (folder: string) => {
    const common = commonFolderOf(folder);
    if (!seen.has(common) && (existsSync(join(common, PRIVATE_FOLDER)) || mayHaveRefs(OLD_REFS, common))) {
      seen.add(common);
      await tidy(await openRepository(folder, env));
    }
    await hideOldBase(folder, env);
  };
  for (const folder of knownFolders(paths).filter((folder) => existsSync(join(folder, ".git")))) {
    await withContext(folder).catch(noting(`tidying the snapshots of ${folder}`));
  }
  await removeStaleGitFolders(paths.trusted).catch(noting("removing git's temporary folders"));
}

/** Format 1 began a run's worktree with a commit of the uncommitted files. Later ones have a private folder instead. */
async function hideOldBase(folder: string, env: Env): Promise<void> {
  const own = join(gitFolderOf(folder), PRIVATE_FOLDER);
  const isOfRun = dirname(folder).endsWith(`${sep}agentbridge${sep}worktrees`);
  if (!isOfRun || existsSync(own) || !existsSync(dirname(own))) return;
  const repository = await openRepository(folder, env);
  if (isBeingStaged(repository)) return;
  await removeLooseCopies(repository);
  mkdirSync(own, { recursive: true, mode: 0o700 });
}
