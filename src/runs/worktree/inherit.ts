// A conversation that is continued or handed off goes on as a new task. Its worktree goes along, under the same path,
// since hosts keep their sessions by folder.
import { existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { SYSTEM } from "../../base/names.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import { moveTask } from "../../board/tasks/move.ts";
import { findTask } from "../../store/board-store.ts";
import { renamePatiently } from "../../system/files.ts";
import type { Opened } from "./checkout.ts";
import { homeOf, keyOf, Ledger, type WithBoard, whileLocked } from "./ledger.ts";

/** Undefined if the task follows none that had a worktree of this checkout. */
export async function inherit(task: Task, { state, repository }: Opened, site: WithBoard, signal: AbortSignal) {
  const earlier = task.land?.continues ? await findTask(site.store, task.land.continues) : undefined;
  const isOfThisCheckout = earlier && Ledger.of(earlier, site)?.facts.target.checkout === repository.workTree;
  if (!earlier || !isOfThisCheckout || earlier.id === task.id) return undefined;
  await takeFromBoard(earlier.id, task.id, site, signal);
  return whileLocked(state, keyOf(earlier), async () => {
    const old = Ledger.of(earlier, site) as Ledger;
    const { name, target, change, basedAt, worktree, lacks, builtOn, conflicts, isPassedOn } = old.facts;
    if (isPassedOn && isPassedOn !== task.id) return undefined;
    old.update({ isPassedOn: task.id });
    const home = homeOf(state, keyOf(task));
    mkdirSync(home, { recursive: true, mode: 0o700 });
    for (const saved of [old.kept, old.gitWork].filter(existsSync)) renamePatiently(saved, join(home, basename(saved)));
    const ledger = new Ledger(state, keyOf(task), { task: task.id, name, target, change, basedAt });
    ledger.update({ worktree, lacks, builtOn, conflicts });
    old.update({ name: `${name}-before-${task.id}`, worktree: undefined });
    return ledger;
  });
}

/** Waits while the earlier task is being checked, mended or landed, and then closes it if it has not. */
async function takeFromBoard(id: string, heir: string, { store }: WithBoard, signal: AbortSignal): Promise<void> {
  const eventsFor = (task: Task | undefined): BoardEvent[] | undefined => {
    const { driver, wants, hold } = task?.landing ?? {};
    if (task && (driver || wants || (isOpen(task) && !hold && task.status !== "review_requested"))) return undefined;
    if (!task?.runWorktree) return [];
    const body = `Its worktree, with all its changes, has gone on to task ${heir}.`;
    const told: BoardEvent = isOpen(task)
      ? moveTask(task, "endCanceled", { body, quiet: true })
      : { type: "task.noted", task: id, kind: "worktree", body };
    return [{ type: "landing.placed", task: id }, told];
  };
  const watcher = await store.watch();
  signal.addEventListener("abort", watcher.poke);
  try {
    for (; ; await watcher.changed()) {
      signal.throwIfAborted();
      const { isFree } = await store.commit(() => {
        const events = eventsFor(store.state.tasks.get(id));
        return { actor: { name: SYSTEM }, events: events ?? [], isFree: events !== undefined };
      });
      if (isFree) return;
    }
  } finally {
    signal.removeEventListener("abort", watcher.poke);
    await watcher.close();
  }
}
