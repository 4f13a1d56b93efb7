import { lookUp } from "../../base/look-up.ts";
import { HUMAN } from "../../base/names.ts";
import { deadEndOf, unmetAmong } from "../inbox/dependencies.ts";
import { noteReported, raise, startAfresh } from "../inbox/evolve-delivery.ts";
import type { Board } from "../model/board.ts";
import type { EventContext, TaskLinked } from "../model/events.ts";
import { handsOverWork, isOpen, isUnclaimed, type Notice, type Status, type Task } from "../model/task.ts";
import { noteProgress } from "./evolve-workflow.ts";

/** How to deliver a task again that its assignee had acknowledged before it was held back. */
type Redelivery = Pick<Notice, "wake" | "chain">;

/**
 * Puts a task's notice aside while a dependency is unmet. With no notice it is in no outbox. The notice keeps its chain
 * and its count of launches, so that waiting neither escapes a limit nor inherits one.
 */
export function holdBack(task: Task, redelivery: Redelivery = {}): void {
  if (!isOpen(task)) task.unmet = undefined;
  if (!task.unmet || !isUnclaimed(task)) {
    task.held = undefined;
    return;
  }
  const notice = task.notices.find(({ kind }) => handsOverWork(kind));
  if (notice) {
    const { kind, entry, session, wake, chain, launches, hold, status } = notice;
    task.held = { kind, entry, session, wake, chain, launches, ...(hold?.reason === "exhausted" && { hold, status }) };
  } else task.held ??= { kind: task.status === "pending" ? "task" : "changes", ...redelivery };
  task.notices = task.notices.filter(({ kind }) => !handsOverWork(kind) && kind !== "unclaimed");
  task.seenUnclaimedAt = task.seenBy = undefined;
  task.delivery = "queued";
}

/** Passes a task's change of status on to the tasks that follow it. */
export function updateFollowers(
  board: Board,
  task: Task,
  { before, wake }: { before: Status; wake?: true },
  context: EventContext,
): void {
  if (task.status === before || (isOpen(task) && isOpen({ status: before }))) return;
  const unmet = unmetAmong([task]) ?? [];
  for (const follower of board.tasks.following(task.id).filter(isOpen)) {
    const others = follower.unmet?.filter(({ taskId }) => taskId !== task.id) ?? [];
    follower.unmet = [...others, ...structuredClone(unmet)];
    settle(board, follower, wake, context);
    if (follower.held && unmet[0]?.ended) tellStuck(follower, context);
  }
}

export function linkTask(board: Board, { task: id, after, unmet, wake }: TaskLinked, context: EventContext): void {
  const task = board.tasks.get(id);
  if (!task) return;
  board.tasks.delete(id);
  Object.assign(task, { after: after.length > 0 ? after : undefined, unmet, updatedAt: context.at });
  board.tasks.set(id, task);
  settle(board, task, wake, context);
}

function settle(board: Board, task: Task, wake: true | undefined, context: EventContext): void {
  const { held } = task;
  if (!task.unmet?.length) task.unmet = undefined;
  holdBack(task, { wake, chain: lookUp(board.runs, context.actor.session)?.chain });
  if (!deadEndOf(task)) task.notices = task.notices.filter(({ kind }) => kind !== "stuck");
  if (Boolean(held) !== Boolean(task.held) || (task.reported?.dead_end && !deadEndOf(task))) startAfresh(task);
  if (!held || task.held) return;
  if (task.step?.waits) return void noteProgress(board, task, task.status, context);
  const run = lookUp(board.runs, task.runId);
  // Its run joins the queue only now, and the wait for other tasks is no part of that run's time.
  if (run) return void Object.assign(run, { queuedAt: context.seq, createdAt: context.at });
  const { launches, hold, status } = held;
  Object.assign(raise(task, { ...held, to: task.to }, context), { launches, hold, status });
  task.delivery = status ?? "queued";
}

export function tellStuck(task: Task, context: EventContext): void {
  if (task.step) return;
  const { name, session } = context.actor;
  const isOwnDoing = name === task.from && session === task.fromSession;
  const wake = isOwnDoing ? undefined : true;
  const notice = raise(task, { kind: "stuck", to: task.from, session: task.fromSession, wake }, context);
  if (task.from === HUMAN) noteReported(task, "dead_end", context);
  if (isOwnDoing && name === HUMAN) notice.alerted = true;
}
