import { isVisible } from "../board/situation.ts";
import { byUrgency, isOpen, STATUSES, type Status, type Task } from "../board/task.ts";
import { type Bridge, situationOf } from "./bridge.ts";

export interface Lane {
  status: Status;
  /** The most urgent first, or of closed ones the latest. */
  tasks: Task[];
}

/** The board by state, without the archive. */
export function lanes(bridge: Bridge): Lane[] {
  const situation = situationOf(bridge);
  const tasks = situation.board.tasks.where((task) => isVisible(task, situation));
  const latestFirst = (a: Task, b: Task) => b.updatedAt.localeCompare(a.updatedAt);
  return STATUSES.map((status) => ({
    status,
    tasks: tasks.filter((task) => task.status === status).sort(isOpen({ status }) ? byUrgency : latestFirst),
  }));
}
