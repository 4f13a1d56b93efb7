// Keeps the worktrees and the record of tasks' code from growing for ever. Age alone never deletes the only copy of anything.
import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DAY } from "../base/time.ts";
import type { Task } from "../board/model/task.ts";
import { isOpen } from "../board/model/task.ts";
import { keyOf, Ledger, type WithBoard } from "../runs/worktree/ledger.ts";
import { stateFolder } from "../settings/state-folder.ts";
import { findTask } from "../store/board-store.ts";
import { namesIn } from "../system/files.ts";
import { findGit } from "../worktree/git.ts";
import { discardSlot, discardSpares, removeFolder, slotsInUse } from "../worktree/pool/slots.ts";
import { collect } from "../worktree/trees/collect.ts";
import { existingTrees } from "../worktree/trees/store.ts";
import { clearIfStale } from "./clear.ts";

/** How long after it has landed a task can still be shown with `diff`, and undone. */
export const RECORD_DAYS = 30;
/** Longer than any operation that has files in there, unless it was killed. */
const SCRATCH_DAYS = 2;

export async function tidyWorktrees(site: WithBoard): Promise<void> {
  const state = stateFolder(site);
  if (!existsSync(join(state, "tasks"))) return;
  for (const ledger of Ledger.all(state)) {
    const task = await taskOf(ledger, site);
    await clearIfStale(task, ledger, site);
    if (
      !(task && isOpen(task)) &&
      isOlder(join(ledger.home, "ledger.json"), RECORD_DAYS) &&
      holdsNothingUnlanded(ledger)
    )
      removeFolder(ledger.home);
  }
  for (const slot of slotsInUse(state))
    if (/-(check|review)$/.test(slot.folder) && isOlder(join(slot.home, "owner"), SCRATCH_DAYS))
      discardSlot(slot, state);
  discardSpares(state);
  await collectTrees(state, site);
}

/** Undefined for a task of another board. */
export async function taskOf(ledger: Ledger, { store }: WithBoard): Promise<Task | undefined> {
  const task = await findTask(store, ledger.facts.task);
  return task && ledger.home.endsWith(keyOf(task)) ? task : undefined;
}

function holdsNothingUnlanded(ledger: Ledger): boolean {
  const { worktree, intent, isPassedOn } = ledger.facts;
  return (
    !worktree &&
    !intent &&
    Boolean(!ledger.hasChange || ledger.isInPlace || isPassedOn) &&
    ![ledger.kept, ledger.gitWork].some((folder) => namesIn(folder).length > 0)
  );
}

/** The ledgers and the indexes name what is still needed. */
async function collectTrees(state: string, { env }: WithBoard): Promise<void> {
  const program = findGit(state, env);
  for (const objectFormat of ["sha1", "sha256"] as const) {
    const trees = program && existingTrees(state, { program, env, objectFormat });
    // Nothing in a new folder is old enough to go.
    if (!trees || !isOlder(join(trees.folder, "HEAD"), SCRATCH_DAYS)) continue;
    const { folder, scratch } = trees;
    for (const name of namesIn(scratch))
      if (isOlder(join(scratch, name), SCRATCH_DAYS)) removeFolder(join(scratch, name));
    const indexes = namesIn(join(folder, "indexes")).map((name) => join(folder, "indexes", name));
    for (const index of indexes) if (isOlder(index, RECORD_DAYS)) rmSync(index);
    const named =
      JSON.stringify(Ledger.all(state).map(({ facts }) => facts)).match(/\b[0-9a-f]{40}([0-9a-f]{24})?\b/g) ?? [];
    const ofSlots = namesIn(join(state, "slots")).map((slot) => join(state, "slots", slot, "index"));
    await collect(trees, { ids: named, indexes: [...indexes, ...ofSlots].filter(existsSync) }, SCRATCH_DAYS);
  }
}

function isOlder(path: string, days: number): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) < Date.now() - days * DAY;
}
