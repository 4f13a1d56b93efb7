// A checkout as a task meets it.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Task } from "../../board/model/task.ts";
import { identityOf } from "../../settings/known-folders.ts";
import { ensureStateFolder } from "../../settings/state-folder.ts";
import { branchAt } from "../../worktree/head.ts";
import { checkoutAt } from "../../worktree/layout.ts";
import { openRepository, type Repository } from "../../worktree/repository.ts";
import type { Change } from "../../worktree/trees/merge.ts";
import { openTrees, type Trees } from "../../worktree/trees/store.ts";
import { keyOf, Ledger, type Target, type WithBoard } from "./ledger.ts";

export interface Opened {
  state: string;
  repository: Repository;
  trees: Trees;
}

export async function openCheckout(checkout: string, site: WithBoard): Promise<Opened> {
  const repository = await openRepository(checkout, site.env);
  const state = ensureStateFolder(site);
  return { state, repository, trees: await openTrees(state, repository) };
}

export function targetAt({ workTree, head }: Pick<Repository, "workTree" | "head">): Target {
  return { checkout: workTree, identity: identityOf(workTree), branch: branchAt(workTree), head };
}

/** A folder that has moved has taken its inode along. The time of birth may change, as at a container's first write. */
export function isTarget(folder: string, { checkout, identity }: Target): boolean {
  if (folder !== checkout) return identity !== undefined && identityOf(folder) === identity;
  return identity ? identityOf(folder)?.split(":")[0] === identity.split(":")[0] : existsSync(folder);
}

/** It is saved with its first update. */
export function newLedger(task: Task, state: string, target: Target, change: Change): Ledger {
  const key = keyOf(task);
  const project = basename(checkoutAt(target.checkout)?.root ?? target.checkout)
    .replace(/[^\w.-]+/g, "-")
    .slice(0, 40);
  const name = `${project}-${task.id}-${key.slice(-4)}`;
  return new Ledger(state, key, { task: task.id, name, target, change, basedAt: Date.now() });
}
