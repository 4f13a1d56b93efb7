// When a run may launch its agent: once it has its place in the queue, and no pause or budget holds it back.

import { noting } from "../base/faults.ts";
import { SECOND } from "../base/time.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Hold } from "../board/model/task.ts";
import { isHeldBack, waitingRun } from "../board/runs/queue.ts";
import { loadConfig } from "../settings/config.ts";
import { holdOnAgent, pauseHold } from "../settings/limits.ts";
import { pauseOf, readPauses } from "../settings/pauses.ts";
import type { Stop } from "./launch-once.ts";
import { record } from "./monitor.ts";
import type { Work } from "./try-agent.ts";

/** Neither a pause nor the settings are in the journal, so nothing announces a change to them. */
const LOOK_EVERY = SECOND / 2;

/** Ends a run at a pause or at the day's budget. */
export interface Halt extends Stop {
  isHalted?: true;
}

/** Whether no process depends on this very run, so that it can end and leave its work to a later one. */
export function mayBePutOff({ run, grant, task }: Pick<Work, "run" | "grant" | "task">): boolean {
  return !run.job || !(grant.isAwaited || run.parent || task?.step);
}

/** Returns the reason to end the run instead, if there is one. */
export async function waitForTurn(agent: string, work: Work): Promise<Halt | undefined> {
  const { run, supervisor, monitor, grant } = work;
  const current = () => supervisor.store.state.runs.get(run.id);
  const admission = (): BoardEvent[] => {
    const [board, fresh] = [supervisor.store.state, current()];
    const isNext = fresh?.queued && !isHeldBack(fresh, board) && supervisor.hasTurn(waitingRun(fresh, board));
    return isNext ? [{ type: "run.admitted", run: run.id }] : [];
  };
  for (let shown: Hold | undefined; !monitor.signal.aborted; ) {
    const hold = holdOnAgent(agent, supervisor);
    if (hold && (mayBePutOff(work) || grant.isProxied)) return haltAt(hold, work);
    if (hold?.detail !== shown?.detail) {
      shown = hold;
      const notes = monitor.takeNotes();
      await record(supervisor, () => [...notes, { type: "run.held", run: run.id, hold }]);
      if (hold) supervisor.warn?.(`${run.id} waits, as ${hold.detail}.`);
    } else if (hold) {
      await work.asker.pauses.during(() => monitor.changed(LOOK_EVERY));
      const config = await loadConfig(supervisor.paths).catch(noting("reading the settings again"));
      if (config) supervisor.config.budget = config.budget;
    } else if (!current()?.queued) return undefined;
    else await (admission().length > 0 ? record(supervisor, admission) : monitor.changed());
  }
  return monitor.signal.reason;
}

export function haltAt({ detail }: Hold, work: Work): Halt {
  const ending = `was put off, as ${detail}`;
  const later = work.run.job && mayBePutOff(work) ? ` Task ${work.run.job.task} then gets a new run.` : "";
  return { code: "ABORTED", message: `It ${ending}.${later}`, ending, isHalted: true };
}

/** Calls back at `pause --now`. Returns the function that ends this. */
export function watchForPause(agent: string, work: Work, onStop: (halt: Halt) => void): () => void {
  const { paths } = work.supervisor;
  // A command that was cut short could not be run again safely.
  if (work.grant.command) return () => {};
  const timer = setInterval(() => {
    const hold = pauseOf(agent, readPauses(paths)) === "stopped" && pauseHold(agent, paths);
    if (hold) onStop(haltAt(hold, work));
  }, LOOK_EVERY);
  return () => clearInterval(timer);
}
