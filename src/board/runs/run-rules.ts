import { findNotice } from "../inbox/evolve-delivery.ts";
import type { Board, NoticeRef } from "../model/board.ts";
import type { BoardEvent } from "../model/events.ts";
import type { Run, RunEnd } from "../model/run.ts";
import { actorKey, isOpen, type Task } from "../model/task.ts";
import type { BoardView } from "../model/view.ts";
import { moveTask } from "../tasks/move.ts";
import { taskOfJob } from "./evolve-runs.ts";
import { lifeOfRun } from "./liveness.ts";

export interface RunLimits {
  total: number;
  of(agent: string): number;
}

/** Whether a run of this agent may start now. Those that were queued before `id` go first, if they fit. */
export function hasRoomFor({ id, agent }: { id?: string; agent: string }, board: Board, limits: RunLimits): boolean {
  const runs = [...board.runs.values()].filter(({ machine }) => !machine);
  // A run that waits for its children gives them its place, or they could wait for each other for ever.
  const parents = new Set(runs.map(({ parent }) => parent));
  const taken = runs.filter((run) => !run.queued && !parents.has(run.id)).map((run) => run.agent);
  const fits = (name: string) =>
    taken.length < limits.total && taken.filter((other) => other === name).length < limits.of(name);
  for (const run of id === undefined ? [] : runs) {
    if (run.id === id) break;
    // One that waits for quota may do so for hours, and keeps no place meanwhile.
    const isNext = run.queued && !run.unattended && !run.canceled && !run.job?.quotaWaitSeconds;
    if (isNext && fits(run.agent)) taken.push(run.agent);
  }
  return fits(agent);
}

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
  const [lost] = board.tasks.where((task) => wasTakenFrom(task, run));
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

function wasTakenFrom({ displaced, holder }: Pick<Task, "displaced" | "holder">, { id, agent }: Run): boolean {
  return holder?.session !== id && (displaced?.includes(actorKey({ name: agent, session: id })) ?? false);
}

export interface JobEnd extends RunEnd {
  answer?: string;
  coolUntil?: string;
  quiet?: true;
}

/** Closes a job's task and its run together. An answer that comes too late for that is kept in the thread. */
export function endOfJob(run: Run, { answer, quiet, ...end }: JobEnd, board: Board): BoardEvent[] {
  const task = run.job?.task ?? "";
  const inHand = board.runs.has(run.id) ? taskOfJob(run, board) : undefined;
  const ended = (how: RunEnd): BoardEvent[] =>
    board.runs.has(run.id) ? [{ type: "run.ended", run: run.id, summary: how.error?.code ?? how.status, ...how }] : [];
  if (!inHand) {
    // A run that was given up on has no record left to hold its last words.
    const body = answer ?? (board.runs.has(run.id) ? undefined : end.error?.tail);
    const late: BoardEvent[] = body ? [{ type: "task.noted", task, kind: "late_result", body }] : [];
    const error = { code: "ABORTED", message: `It was canceled, as ${reasonToStop(run.id, board)}.` } as const;
    return [...late, ...ended(end.error ? end : { ...end, status: "canceled", error })];
  }
  const change = { wake: true, quiet } as const;
  const { path, patch, notInPatch = [] } = end.worktree ?? {};
  const where = notInPatch.length > 0 ? "partly in" : "in";
  const place = `Its changes are in a checkout of their own, ${path}${patch ? `, and ${where} the patch ${patch}` : ""}`;
  const notes: BoardEvent[] = path ? [{ type: "task.noted", task, kind: "worktree", body: place }] : [];
  if (!end.error) return [...notes, moveTask(inHand, "endCompleted", { ...change, body: answer }), ...ended(end)];
  const { code, message, tail } = end.error;
  const body = [`${run.id}, ${code}: ${message}`, ...(tail ? [`Its last output:\n${tail}`] : [])].join("\n");
  return [
    ...notes,
    moveTask(inHand, end.status === "canceled" ? "endCanceled" : "endFailed", { ...change, body }),
    ...ended(end),
  ];
}

export function endOfLostJob(run: Run, board: Board): BoardEvent[] {
  const error = { code: "AGENT_FAILED", message: "It was lost when its supervisor died." } as const;
  return endOfJob(run, { status: "lost", error }, board);
}

export function lostJobs(view: BoardView): BoardEvent[] {
  return deadRuns(view).flatMap((run) => (run.job ? endOfLostJob(run, view.board) : []));
}

/** Those whose supervisor can be seen to have gone, so that nobody need wait for a heartbeat to be overdue. */
export function deadRuns(view: BoardView): Run[] {
  return [...view.board.runs.values()].filter((run) => run.supervisor && lifeOfRun(run, view).state === "dead");
}
