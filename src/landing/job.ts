import type { BoardEvent } from "../board/model/events.ts";
import type { LandingHold } from "../board/model/landing.ts";
import type { Task } from "../board/model/task.ts";
import { record, type Supervisor } from "../runs/monitor.ts";
import { Ledger } from "../runs/worktree/ledger.ts";
import { isThisProcess } from "../system/process-table.ts";
import type { Change } from "../worktree/trees/merge.ts";

/** One phase of one task, in the hands of this process. */
export interface Job {
  /** As it was when the phase began. */
  task: Task;
  site: Supervisor;
  /** Set off once the task has moved on without this driver, or the process is to stop. */
  signal: AbortSignal;
  /** Work that can wait until the task has moved on, so that the next need not wait for it. */
  afterwards: (() => Promise<unknown>)[];
}

/** The task cannot go on without somebody's decision. `message` says why, and what they can do. */
export class Held extends Error {
  readonly hold: LandingHold;

  constructor(hold: LandingHold["reason"] | LandingHold, message: string) {
    super(message);
    this.hold = typeof hold === "string" ? { reason: hold } : hold;
  }
}

/** Whether the task is still where the phase found it. A remark changes nothing, but a new hand-in does. */
export function stillStands({ task, site }: Pick<Job, "task" | "site">): Task | undefined {
  const fresh = site.store.state.tasks.get(task.id);
  const isSame = fresh?.status === task.status && (task.landing?.isHandedIn || !fresh.landing?.isHandedIn);
  return isSame && isThisProcess(fresh.landing?.driver) ? fresh : undefined;
}

/** Commits what `decide` gives, unless the task has moved on. Returns whether it has. */
export async function step(job: Job, decide: (task: Task) => BoardEvent[]): Promise<boolean> {
  let isTaken = false;
  await record(job.site, () => {
    const task = stillStands(job);
    isTaken = task !== undefined;
    return task ? decide(task) : [];
  });
  return isTaken;
}

export function handedInOf({ facts }: Ledger): Change {
  if (facts.handedIn) return facts.handedIn;
  throw new Held("other", `Nothing has been handed in. Run \`agentbridge land ${facts.task}\`.`);
}

export function ledgerOf({ task, site }: Job): Ledger {
  const ledger = Ledger.of(task, site);
  if (ledger) return ledger;
  throw new Held(
    "other",
    `This machine has no record of its code. \`agentbridge reopen ${task.id}\` has it done again.`,
  );
}
