// Waits for the board to have done with a task's code.

import { SECOND } from "../../base/time.ts";
import { progressText } from "../../board/landing/wording.ts";
import { isOnItsWay } from "../../board/model/landing.ts";
import type { Task } from "../../board/model/task.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { type Context, callerViewOf, isSandboxed } from "../../context/context.ts";
import { looks } from "../../context/patience.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { requireTask } from "./find.ts";
import { textOf } from "./read.ts";

interface Patience {
  signal: AbortSignal;
  seconds?: number;
  /** Also while its author mends a failed check or a conflict. */
  waitsForAuthor?: boolean;
}

const TOLD_BY_THE_BOARD = ["landed", "undone", "held", "refused", "return"];

/** The task as it stands once that is so, or the wait is over. A sandboxed command could wait for ever, so it does not. */
export async function untilAtRest(context: Context, id: string, patience: Patience): Promise<Task> {
  const { signal, seconds = Number.POSITIVE_INFINITY, waitsForAuthor } = patience;
  const deadline = steadyNow() + (isSandboxed(context) && !context.caller.runLevel ? 0 : seconds * SECOND);
  const find = () => requireTask(context, id, callerViewOf(context));
  for await (const _ of looks(context, signal, () => deadline)) {
    const task = await find();
    const isMoving = isInHand(task) || (waitsForAuthor && isWithAuthor(task));
    if (!isMoving || signal.aborted || steadyNow() >= deadline) return task;
  }
  return find();
}

export function isInHand(task: Task): boolean {
  return task.landing?.wants === "undo" || (isOnItsWay(task) && !task.landing?.hold);
}

/** Whether the undo that was last asked for has been carried out. */
export function isUndone({ thread = [] }: Task): boolean {
  return thread.findLast(({ kind }) => kind === "undone" || kind === "undo")?.kind === "undone";
}

function isWithAuthor({ status, notices }: Task): boolean {
  return (
    ["changes_requested", "working"].includes(status) && !notices.some(({ hold }) => hold && hold.reason !== "backoff")
  );
}

/** Where its code stands, in a sentence or two. */
export async function outcomeOf(task: Task, context: Context): Promise<string> {
  const { id, status, thread = [] } = task;
  const lead = `Task ${id} is ${inWords(status)}.`;
  if (isInHand(task))
    return `${lead} ${task.landing?.wants === "undo" ? "It is being undone." : progressText(task, undefined)}`;
  const last = thread.findLast(({ kind }) => kind !== "comment" && kind !== "worktree");
  return last && TOLD_BY_THE_BOARD.includes(last.kind) ? `${lead} ${await textOf(context, last.body)}` : lead;
}
