import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { worktreesFolder } from "../../runs/worktree.ts";
import { knownFolders } from "../../settings/known-folders.ts";
import { type Env, pathsOf } from "../../settings/paths.ts";
import { copiesFolder } from "../../workflows/started.ts";
import { commonFolderOf } from "../../worktree/head.ts";
import { PRIVATE_FOLDER } from "../../worktree/layout.ts";

/** The folders outside the board that hold copies of the user's work. They may be the only copies, so they stay. */
export function remainingCopies(env: Env): string[] {
  const paths = pathsOf(env);
  const checkouts = knownFolders(paths).filter((folder) => existsSync(join(folder, ".git")));
  const snapshots = checkouts.map((folder) => join(commonFolderOf(folder), PRIVATE_FOLDER));
  const folders = new Set([worktreesFolder({ env, paths }), ...snapshots, copiesFolder(paths)]);
  return [...folders].filter((folder) => existsSync(folder) && readdirSync(folder).length > 0);
}
