// What a task's worktree holds when its work begins.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { startOf } from "../../base/text.ts";
import { landsHere } from "../../board/model/landing.ts";
import type { Task } from "../../board/model/task.ts";
import { worktreesIn } from "../../settings/state-folder.ts";
import { findTask, wholeText } from "../../store/board-store.ts";
import { savedText } from "../../system/files.ts";
import { gitFolderOf, isObjectId, isRealCheckout, operationAt } from "../../worktree/head.ts";
import { openRepository } from "../../worktree/repository.ts";
import { namedFiles, treeOfCommit } from "../../worktree/trees/commits.ts";
import { type Change, merge } from "../../worktree/trees/merge.ts";
import { commitAt } from "../../worktree/trees/move-branch.ts";
import { laidOver, unpack } from "../../worktree/trees/parcel.ts";
import { type Reading, readCheckout } from "../../worktree/trees/read-files.ts";
import { landingsAfar } from "./afar.ts";
import { type Opened, targetAt } from "./checkout.ts";
import { type Facts, Ledger, type Target, type WithBoard } from "./ledger.ts";

type Start = Pick<Facts, "target" | "change" | "builtOn" | "basedAt">;

/** The checkout as it is, with the code of the tasks that this one follows. */
export async function startOfWork(task: Task, opened: Opened, now: Reading, site: WithBoard): Promise<Start> {
  const { trees, repository } = opened;
  const target = await targetFor(task, opened, site);
  // The person may have gone to another branch while the task waited, or have conflicts of their own in the files.
  const isElsewhere =
    target.head !== repository.head || target.branch !== targetAt(repository).branch || operationAt(target.checkout);
  let tree = isElsewhere ? await treeOfCommit(trees, target.head, now) : now.tree;
  const builtOn = await codeBefore(task, target, opened, site);
  for (const earlier of builtOn) {
    const merged = await merge(trees, earlier.change, tree);
    if (merged.conflicts.length > 0) {
      const message = `It follows task ${earlier.task}, whose code is not in the checkout, and conflicts with it in ${namedFiles(merged.conflicts)}.`;
      throw new BridgeError("CONFLICT", message, `Merge that code, then run \`agentbridge reopen ${task.id}\`.`);
    }
    tree = merged.tree;
  }
  for (const own of landingsAfar(Ledger.of(task, site))) {
    const merged = await merge(trees, own, tree);
    if (merged.conflicts.length === 0) tree = merged.tree;
  }
  const change = (await changeInFormat1(task, opened, site)) ?? { base: tree, tree };
  return { target, change, builtOn, basedAt: Date.now() };
}

/** It is for the branch that it was sent from, if that still exists. */
export async function targetFor(task: Task, { repository }: Opened, { store }: WithBoard): Promise<Target> {
  const here = targetAt(repository);
  const branch = landsHere(task, store.state) ? task.land?.branch : undefined;
  const head = branch && branch !== here.branch ? await commitAt(repository, `refs/heads/${branch}`) : undefined;
  return head ? { ...here, branch, head } : here;
}

/** The changes of the tasks that it follows, where those have landed somewhere else than in this checkout. */
export async function codeBefore(task: Task, target: Target, { trees }: Opened, site: WithBoard) {
  const found = new Map<string, NonNullable<Facts["builtOn"]>[number]>();
  for (const id of task.after ?? []) {
    const earlier = await findTask(site.store, id);
    if (!earlier || earlier.project !== task.project) continue;
    const ledger = Ledger.of(earlier, site);
    const away = (ledger?.landings ?? []).filter(
      ({ mode, checkout, branch }) =>
        mode === "branch" || checkout !== target.checkout || (mode === "commit" && branch !== target.branch),
    );
    for (const one of away.length > 0 ? (ledger?.facts.builtOn ?? []) : []) found.set(one.change.tree, one);
    for (const { change, mode, commit } of away)
      found.set(change.tree, { task: id, change, commit: mode === "branch" ? commit : undefined });
    const parcel = site.store.isShared && !landsHere(earlier, site.store.state) && earlier.landing?.parcel;
    if (parcel) found.set(id, { task: id, change: await unpack(trees, await wholeText(site.store, parcel)) });
  }
  return [...found.values()];
}

/** The change that another machine has sent since this one last did, laid over `whole`. */
export async function newParcel(
  task: Task,
  ledger: Ledger | undefined,
  { trees }: Pick<Opened, "trees">,
  whole: string,
  site: WithBoard,
) {
  const text = task.landing?.parcel;
  if (!text || !hasNewParcel(task, ledger, site)) return undefined;
  const change = await laidOver(trees, await unpack(trees, await wholeText(site.store, text)), whole);
  return { change, parcel: nameOfParcel(startOf(text)), isForeign: true } satisfies Partial<Facts>;
}

export function hasNewParcel({ landing }: Task, ledger: Ledger | undefined, { store }: WithBoard): boolean {
  return Boolean(store.isShared && landing?.parcel && nameOfParcel(startOf(landing.parcel)) !== ledger?.facts.parcel);
}

export function nameOfParcel(parcel: string): string {
  return parcel.split(" ", 2).join(" ");
}

/** Format 1 kept no record but the worktree itself, whose first commit held the checkout. That folder is left as it is. */
async function changeInFormat1(
  { runWorktree = "" }: Task,
  { trees, state }: Opened,
  { env }: WithBoard,
): Promise<Change | undefined> {
  const folder = join(worktreesIn(state), basename(runWorktree.replaceAll("\\", "/")));
  if (!/-run-\d+-\w{4}$/.test(folder) || !existsSync(folder) || !isRealCheckout(folder)) return undefined;
  const repository = await openRepository(folder, env);
  const first = savedText(join(gitFolderOf(folder), "logs", "HEAD"))?.split(" ")[1];
  const now = await readCheckout(trees, repository);
  return { base: await treeOfCommit(trees, isObjectId(first) ? first : repository.head, now), tree: now.tree };
}
