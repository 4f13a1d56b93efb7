// Sees to one phase of a task's code. `board/landing/turn.ts` says which, and when. Each phase can be begun again after a
// kill at any point, since it goes by the ledger and the disk.
import { noting } from "../base/faults.ts";
import { SYSTEM } from "../base/names.ts";
import { HEARTBEAT } from "../base/time.ts";
import type { Phase } from "../board/landing/turn.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isOnItsWay, landingSession } from "../board/model/landing.ts";
import type { Task } from "../board/model/task.ts";
import { recordEnd, type Supervisor } from "../runs/monitor.ts";
import { forgetPresence, recordPresence } from "../store/sessions/presence-files.ts";
import { isThisProcess } from "../system/process-table.ts";
import { explained } from "../worktree/run-git.ts";
import { clear } from "./clear.ts";
import { check } from "./first-check.ts";
import { Held, type Job, step, stillStands } from "./job.ts";
import { land } from "./land.ts";
import { recordWork } from "./record.ts";
import { undo } from "./undo.ts";
import { settleIntent } from "./write.ts";

const PHASES: Record<Phase, (job: Job) => Promise<void>> = { record: recordWork, check, land, undo, clear };

/** This process must be the task's driver already. */
export async function drive(task: Task, phase: Phase, site: Supervisor): Promise<void> {
  const { store, paths, loop } = site;
  const moved = new AbortController();
  const job: Job = { task, site, signal: AbortSignal.any([site.signal, moved.signal]), afterwards: [] };
  const session = landingSession(task.id);
  const beat = () => store.hasFolder() && recordPresence(paths.data, { name: SYSTEM, session });
  const heartbeat = setInterval(beat, HEARTBEAT);
  const leave = loop.listen(() => (store.hasFolder() && stillStands(job)) || moved.abort());
  try {
    if (!(await settleIntent(job, phase))) await PHASES[phase](job);
  } catch (error) {
    if (!job.signal.aborted) await step(job, (fresh) => stoppedBy(error, fresh, phase));
  } finally {
    leave();
    clearInterval(heartbeat);
  }
  // A courier that is told to stop leaves the task as a dead one would, and the next begins the phase again.
  if (!site.signal.aborted) await letGo(task.id, site);
  forgetPresence(paths.data, session);
  for (const work of job.afterwards) await work().catch(noting("tidying up after a check"));
}

function stoppedBy(error: unknown, task: Task, phase: Phase): BoardEvent[] {
  const { id } = task;
  const { message, next } = error instanceof Held ? { message: error.message, next: "" } : explained(error);
  if (phase === "undo")
    return [{ type: "landing.refused", task: id, body: `It was not undone. ${message} ${next}`.trim() }];
  if (error instanceof Held && isOnItsWay(task))
    return [{ type: "landing.held", task: id, body: message, ...error.hold }];
  if (isOnItsWay(task))
    return [
      {
        type: "landing.held",
        task: id,
        reason: "other",
        body: `${message} ${next} Then run \`agentbridge land ${id}\`.`,
      },
    ];
  const what = phase === "clear" ? "Its worktree stays." : "Its change could not be recorded.";
  return [{ type: "task.noted", task: id, kind: "worktree", body: `${what} ${message} ${next}`.trim() }];
}

function letGo(id: string, site: Supervisor): Promise<void> {
  return recordEnd(site, ({ board }) =>
    isThisProcess(board.tasks.get(id)?.landing?.driver) ? [{ type: "landing.driven", task: id }] : [],
  );
}
