// A change that was made on this machine lands, and is undone, on the sender's. Only the journal tells of that here.
import { landsHere } from "../../board/model/landing.ts";
import type { Task } from "../../board/model/task.ts";
import { far, isFar } from "../../board/team/elsewhere.ts";
import type { Ledger, WithBoard, Written } from "./ledger.ts";

/** Notes either in the ledger, where the change stays on record as one that has landed here does. */
export function followAfar(task: Task, ledger: Ledger, { store }: WithBoard): void {
  const { change, handedIn, stint, target, writes = [] } = ledger.facts;
  const { landed, isUnlanded } = task.landing ?? {};
  if (stint || landsHere(task, store.state)) return;
  const [first] = landingsAfar(ledger);
  if (first && !landed) {
    const undone: Written = { ...first, at: Date.now(), isUndo: true };
    ledger.update({ writes: [...writes, undone], change: { ...change, base: first.base }, handedIn: undefined });
  } else if (landed && !isUnlanded && handedIn?.base === change.base && handedIn.base !== handedIn.tree) {
    const checkout = far(target.checkout, task.land?.machine ?? "");
    const written: Written = { ...landed, ...handedIn, change: handedIn, checkout, at: Date.now() };
    ledger.update({ writes: [...writes, written], change: { ...change, base: handedIn.tree }, conflicts: undefined });
  }
}

/** The task's own code that the sender's checkout has, and that this machine's may lack. */
export function landingsAfar(ledger: Ledger | undefined): Written[] {
  return ledger?.landings.filter(({ checkout }) => isFar(checkout)) ?? [];
}
