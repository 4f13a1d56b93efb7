// A check's copy is dropped after its driver has let go of the task, so a lock keeps the task's next driver away from it.
import { basename } from "node:path";
import { tasksOfRun } from "../board/model/run.ts";
import type { Opened } from "../runs/worktree/checkout.ts";
import { type Ledger, lock, type WithBoard, whileLocked } from "../runs/worktree/ledger.ts";
import { type Copy, openCopy } from "../runs/worktree/open.ts";
import { discardSlot, slotAt } from "../worktree/pool/slots.ts";
import type { Reading } from "../worktree/trees/read-files.ts";

export async function openCheckCopy(ledger: Ledger, tree: string, source: Reading, opened: Opened): Promise<Copy> {
  const folder = `${ledger.folder}-check`;
  const unlock = await lock(ledger.state, basename(folder));
  try {
    const { slot, drop } = await openCopy(folder, tree, source, opened);
    return { slot, drop: () => drop().finally(unlock) };
  } catch (error) {
    unlock();
    throw error;
  }
}

/** Removes the copies that a killed process has made for the task's check or its reviewer. */
export async function discardCopies({ folder, state, facts }: Ledger, { store }: WithBoard): Promise<void> {
  const discard = async (copy: string) => {
    const slot = slotAt(copy, state);
    if (slot) discardSlot(slot, state);
  };
  await whileLocked(state, basename(`${folder}-check`), () => discard(`${folder}-check`));
  if (![...store.state.runs.values()].some((run) => tasksOfRun(run).includes(facts.task)))
    await discard(`${folder}-review`);
}
