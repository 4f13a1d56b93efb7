import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { knownFolders } from "../../settings/known-folders.ts";
import { type Env, pathsOf } from "../../settings/paths.ts";
import { stateFolder, worktreesIn } from "../../settings/state-folder.ts";
import { copiesFolder } from "../../workflows/started.ts";
import { commonFolderOf } from "../../worktree/head.ts";
import { PRIVATE_FOLDER } from "../../worktree/layout.ts";

/** The folders outside the board that hold copies of the user's work. They may be the only copies, so they stay. */
export function remainingCopies(env: Env): string[] {
  const paths = pathsOf(env);
  const checkouts = knownFolders(paths).filter((folder) => existsSync(join(folder, ".git")));
  const snapshots = checkouts.map((folder) => join(commonFolderOf(folder), PRIVATE_FOLDER));
  const state = stateFolder({ env, paths });
  // Worktrees that have been removed are saved beside the others.
  const ofTasks = existsSync(join(state, "tasks")) ? state : worktreesIn(state);
  const folders = new Set([ofTasks, ...snapshots, copiesFolder(paths)]);
  return [...folders].filter((folder) => existsSync(folder) && readdirSync(folder).length > 0);
}
