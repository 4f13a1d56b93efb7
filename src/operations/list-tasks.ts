import { byUrgency, isClaimable, isOpen, type Status, type Task } from "../board/task.ts";
import { archivedTasks } from "../store/board-store.ts";
import { type Bridge, noteRead, scopeOf } from "./bridge.ts";

export interface BoardRequest {
  all?: boolean;
  status?: Status;
  /** Only those that can be claimed now. */
  ready?: boolean;
}

/** The open tasks here, most urgent first. With `all`: every project's, then the closed ones, newest first. */
export async function board(bridge: Bridge, { all, status, ready }: BoardRequest): Promise<Task[]> {
  await noteRead(bridge);
  const isInScope = scopeOf(bridge, all);
  const onBoard = bridge.store.state.tasks.where((task) => !ready || isClaimable(task));
  const mayBeArchived = all && !ready && !(status && isOpen({ status }));
  const tasks = [...onBoard, ...(mayBeArchived ? await archivedTasks(bridge.store) : [])]
    .filter(isInScope)
    .filter((task) => (status ? task.status === status : all || isOpen(task)));
  const closed = tasks.filter((task) => !isOpen(task)).sort((a, b) => Number(b.id) - Number(a.id));
  return [...tasks.filter(isOpen).sort(byUrgency), ...closed];
}
