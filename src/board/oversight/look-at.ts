// When housekeeping has to read a stored task. Each time here may be too early, and is never too late.

import { DAY, MINUTE, timeOf } from "../../base/time.ts";
import { isClosed, lastSeen } from "../model/presence.ts";
import { isOpen, type Task } from "../model/task.ts";
import type { Contents, Summary } from "../model/task-table.ts";
import type { BoardView } from "../model/view.ts";
import { earliestReports, isFarAhead } from "./oversight.ts";

export const ARCHIVE_AFTER_DAYS = 7;
export const REPORT_UNCLAIMED_AFTER = 10 * MINUTE;

/** For all but the silence of its holder, which no event announces. */
export function timesToLookAt(task: Task): number[] {
  if (!isOpen(task)) return [timeOf(task.updatedAt) + ARCHIVE_AFTER_DAYS * DAY];
  const { seenUnclaimedAt } = task;
  const times = earliestReports(task).concat(seenUnclaimedAt ? timeOf(seenUnclaimedAt) + REPORT_UNCLAIMED_AFTER : []);
  return times.filter(Number.isFinite);
}

/** Reads the tasks for which something may be due, and returns the first such time among the others. */
export function loadDue(view: BoardView): number {
  const { tasks } = view.board;
  let next = Number.POSITIVE_INFINITY;
  let hasDue = false;
  tasks.eachUnread((summary, contents) => {
    const at = dueAt(summary, contents, view);
    if (at <= view.now) hasDue = true;
    else if (at < next) next = at;
  });
  if (!hasDue) return next;
  tasks.load(
    (label) => dueAt(label, label, view) <= view.now,
    (label, summary) => dueAt(summary, label, view) <= view.now,
  );
  return loadDue(view);
}

function dueAt({ worker }: Summary, { lookAt }: Contents, view: BoardView): number {
  const own = !lookAt ? Number.POSITIVE_INFINITY : isFarAhead(lookAt[1], view) ? 0 : lookAt[0];
  if (!worker) return own;
  const session = view.board.sessions.get(worker.session ?? "");
  if (session && !worker.parked && !worker.left && isClosed(session, view)) return 0;
  // The board's own note is mostly enough, and costs no look at the disk.
  const notedUntil = timeOf(session?.seenAt) + worker.patience;
  const isNoteEnough = notedUntil > view.now && notedUntil <= view.now + worker.patience;
  return Math.min(own, isNoteEnough ? notedUntil : lastSeen(worker, view) + worker.patience);
}
