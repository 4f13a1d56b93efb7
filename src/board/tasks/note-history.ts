// What a later move would overwrite is written down as it happens, so that history is never read off the present state.

import { lookUp } from "../../base/look-up.ts";
import type { Board } from "../model/board.ts";
import { MAX_RECORDED_FILES } from "../model/code.ts";
import type { TaskChanged } from "../model/events.ts";
import { isOnItsWay } from "../model/landing.ts";
import type { Actor, Task, ThreadEntry } from "../model/task.ts";

/** A landing that keeps being checked again must not grow its task without end. */
const MAX_CHECKS_AN_ENTRY = 20;

export function noteFirstAssignee(task: Task, before: string | null): void {
  if (task.to !== before) task.sentTo ??= before ?? "";
}

/** For the entry that this move has just added. */
export function noteCircumstances(task: Task, before: Task, { to, code, loopedBy }: TaskChanged): void {
  const entry = task.thread?.at(-1);
  if (!entry) return;
  const how = entry.kind === "result" ? wayOf(task, before) : undefined;
  if (how) entry.how = how;
  if (to) entry.to = to;
  if (code?.forced) entry.forced = code.forced.reason;
  if (loopedBy) entry.loopedBy = loopedBy;
}

function wayOf(task: Task, before: Task): ThreadEntry["how"] {
  if (isOnItsWay(task)) return "handed_in";
  if (task.step?.isSkipped) return "skipped";
  return task.step && before.status === "failed" ? "excused" : undefined;
}

export function noteCheck({ thread }: Task, check: NonNullable<ThreadEntry["checks"]>[number]): void {
  const entry = thread?.at(-1);
  if (entry) entry.checks = [...(entry.checks ?? []), check].slice(-MAX_CHECKS_AN_ENTRY);
}

/** The task's own list also has the files of the runs before and after this one. */
export function noteNamedFiles({ runs }: Board, { files }: TaskChanged, { session }: Actor): void {
  const run = lookUp(runs, session);
  if (run && files) run.namedFiles = [...new Set([...(run.namedFiles ?? []), ...files])].slice(0, MAX_RECORDED_FILES);
}
