import { findNotice } from "../inbox/evolve-delivery.ts";
import type { Board, NoticeRef } from "../model/board.ts";
import type { Run } from "../model/run.ts";
import { actorKey, isOpen, type Task } from "../model/task.ts";
import type { Outline } from "../model/task-table.ts";
import type { BoardView } from "../model/view.ts";
import { taskOfJob } from "./evolve-runs.ts";
import { lifeOfRun } from "./liveness.ts";

/** Why a run must not go on, if it must not. */
export function reasonToStop(id: string, board: Board): string | undefined {
  const run = board.runs.get(id);
  if (!run) return "it was given up as lost";
  if (run.canceled || taskOfJob(run, board)) return run.canceled;
  if (!run.job) return lossOfWork(run, board);
  const task = board.tasks.get(run.job.task);
  return `task ${run.job.task} was ${task?.runId === id ? task.status : "given to somebody else"}`;
}

/** A woken run that has been relieved of a task may never hear of it, and would go on editing for it. */
function lossOfWork(run: Run, board: Board): string | undefined {
  const [lost] = board.tasks.where(
    (task) => wasTakenFrom(task, run),
    ({ hasDisplaced }) => hasDisplaced === true,
  );
  if (!lost) return undefined;
  const isWaiting = (item: NoticeRef) => {
    const task = board.tasks.get(item.task);
    return task && findNotice(task, item);
  };
  const inHand = board.tasks.where(
    ({ holder, seenBy }) => (holder?.session === run.id && !holder.parked) || seenBy?.run === run.id,
  );
  if (inHand.length > 0 || run.items.some(isWaiting)) return undefined;
  return `task ${lost.id} was ${isOpen(lost) ? "given to somebody else" : lost.status}`;
}

/** The run that had this task before, and has not ended yet. No other starts on it until then. */
export function formerRunOf(task: Task, { runs }: Board): Run | undefined {
  return [...runs.values()].find((run) =>
    run.job ? run.job.task === task.id && task.runId !== run.id : wasTakenFrom(task, run),
  );
}

function wasTakenFrom({ displaced, holder }: Outline, { id, agent }: Run): boolean {
  return holder?.session !== id && (displaced?.includes(actorKey({ name: agent, session: id })) ?? false);
}

/** Those whose supervisor can be seen to have gone, so that nobody need wait for a heartbeat to be overdue. */
export function deadRuns(view: BoardView): Run[] {
  return [...view.board.runs.values()].filter((run) => run.supervisor && lifeOfRun(run, view).state === "dead");
}
