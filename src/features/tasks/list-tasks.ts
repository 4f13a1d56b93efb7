import { byUrgency, isClaimable, isOpen, type Status, type Task } from "../../board/model/task.ts";
import { type Context, noteRead, scopeOf } from "../../context/context.ts";
import { archivedTasks } from "../../store/board-store.ts";

export interface BoardRequest {
  all?: boolean;
  status?: Status;
  /** Only those that can be claimed now. */
  ready?: boolean;
}

/** The open tasks here, most urgent first. With `all`: every project's, then the closed ones, newest first. */
export async function board(context: Context, { all, status, ready }: BoardRequest): Promise<Task[]> {
  await noteRead(context);
  const isInScope = scopeOf(context, all);
  const onBoard = context.store.state.tasks.where((task) => !ready || isClaimable(task));
  const mayBeArchived = all && !ready && !(status && isOpen({ status }));
  const tasks = [...onBoard, ...(mayBeArchived ? await archivedTasks(context.store) : [])]
    .filter(isInScope)
    .filter((task) => (status ? task.status === status : all || isOpen(task)));
  const closed = tasks.filter((task) => !isOpen(task)).sort((a, b) => Number(b.id) - Number(a.id));
  return [...tasks.filter(isOpen).sort(byUrgency), ...closed];
}
