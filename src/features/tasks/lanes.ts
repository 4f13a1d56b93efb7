import { byUrgency, isOpen, STATUSES, type Status, type Task } from "../../board/model/task.ts";
import { isVisible } from "../../board/model/view.ts";
import { sumArchived } from "../../board/tasks/archive-counts.ts";
import { type Context, callerViewOf } from "../../context/context.ts";

export interface Lane {
  status: Status;
  /** The most urgent first, or of closed ones the latest. */
  tasks: Task[];
  /** How many more are in the archive. */
  archived: number;
}

/** The board by state. The archive is only counted. */
export function lanes(context: Context): Lane[] {
  const view = callerViewOf(context);
  const tasks = view.board.tasks.where((task) => isVisible(task, view));
  const latestFirst = (a: Task, b: Task) => b.updatedAt.localeCompare(a.updatedAt);
  return STATUSES.map((status) => ({
    status,
    tasks: tasks.filter((task) => task.status === status).sort(isOpen({ status }) ? byUrgency : latestFirst),
    archived: sumArchived(view.board.archived, (some) => some.status === status && isVisible(some, view)),
  }));
}
