// What the board knows of permissions: that a run waits for one, and that it was denied some. It grants nothing.
import { HUMAN } from "../../base/names.ts";
import { timeOf } from "../../base/time.ts";
import { raise } from "../inbox/evolve-delivery.ts";
import { type Board, taskInPlay } from "../model/board.ts";
import type { EventContext } from "../model/events.ts";
import type { Run } from "../model/run.ts";
import type { Task } from "../model/task.ts";

export function askingRuns({ runs }: Board): Run[] {
  return [...runs.values()].filter(({ asking }) => asking);
}

export function runAskingFor({ id }: Pick<Task, "id">, board: Board): Run | undefined {
  return askingRuns(board).find(({ asking }) => asking?.task === id);
}

export function beginAsking(board: Board, run: Run, id: string, context: EventContext): void {
  endAsking(board, run, context);
  const task = board.tasks.get(id);
  if (!task) return;
  run.asking = { task: id, since: context.at };
  raise(task, { kind: "permission", to: HUMAN }, context);
}

export function endAsking(board: Board, run: Run, { at }: EventContext): void {
  if (!run.asking) return;
  const task = taskInPlay(board, run.asking.task);
  run.waitedMs = (run.waitedMs ?? 0) + Math.max(0, timeOf(at) - timeOf(run.asking.since));
  run.asking = undefined;
  if (!task) return;
  task.notices = task.notices.filter(({ kind }) => kind !== "permission");
  if (task.notices.length === 0) board.unread.delete(task.id);
}

/** For the note that has just been added to the thread. */
export function noteDenial(task: Task, denied: { calls: number; isNews?: true }, context: EventContext): void {
  task.deniedCalls = (task.deniedCalls ?? 0) + denied.calls;
  const entry = (task.thread?.length ?? 0) - 1;
  // It stays before the person until they open it, but is not worth a notification.
  if (denied.isNews) raise(task, { kind: "denied", to: HUMAN, entry }, context).alerted = true;
}
