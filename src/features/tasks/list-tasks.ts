import { isClaimable, isOpen, rankOfPriority, type Status, type Task } from "../../board/model/task.ts";
import { firstIds, isOver, type Outline } from "../../board/model/task-table.ts";
import type { Placed } from "../../board/model/view.ts";
import { sumArchived } from "../../board/tasks/archive-counts.ts";
import { type Context, noteRead, scopeOf } from "../../context/context.ts";
import { archivedTasks } from "../../store/board-store.ts";

export interface BoardRequest {
  all?: boolean;
  status?: Status;
  /** Only those that can be claimed now. */
  ready?: boolean;
  /** Only those in the archive. */
  archived?: boolean;
  limit?: number;
  offset?: number;
}

export interface Listing {
  shown: Task[];
  total: number;
  /** How many more of this status are in the archive, where that was not looked into. */
  unlisted?: number;
}

/** The open tasks here, most urgent first. With `all`: every project's, then the closed ones, newest first. */
export async function board(context: Context, request: BoardRequest): Promise<Listing> {
  const { all, status, ready, offset = 0, limit = Number.POSITIVE_INFINITY } = request;
  await noteRead(context);
  const isInScope = scopeOf(context, all);
  if (request.archived) {
    const tasks = (await archivedTasks(context.store))
      .filter((task) => isInScope(task) && !ready && task.status === (status ?? task.status))
      .sort(newestFirst);
    return { shown: tasks.slice(offset, offset + limit), total: tasks.length };
  }
  const mayBeWanted = (task: Pick<Task, "status"> & Placed) =>
    isInScope(task) && (status ? task.status === status : all || isOpen(task));
  const isWanted = (task: Outline) => mayBeWanted(task) && (!ready || isClaimable(task));
  const mayBeArchived = all && !ready && !(status && isOpen({ status }));
  const archived = mayBeArchived ? await archivedTasks(context.store) : [];
  const table = context.store.state.tasks;
  const end = offset + limit;
  const open = table
    .batches(mayBeWanted)
    .filter(({ task }) => isOpen(task) && isWanted(task))
    .map(({ task, ids }) => ({ rank: rankOfPriority(task), ids }));
  const openCount = open.reduce((sum, { ids }) => sum + ids.length, 0);
  const onBoard = table.where(
    (task) => !isOpen(task) && isWanted(task),
    (summary) => isOver(summary) && mayBeWanted(summary),
  );
  const closed = [...onBoard, ...archived.filter(isWanted)].sort(newestFirst);
  const first = firstIds(open, end).slice(offset);
  return {
    shown: [
      ...first.flatMap((id) => table.get(id) ?? []),
      ...closed.slice(Math.max(offset - openCount, 0), Math.max(end - openCount, 0)),
    ],
    total: openCount + closed.length,
    unlisted:
      all || ready ? 0 : sumArchived(context.store.state.archived, (some) => some.status === status && isInScope(some)),
  };
}

function newestFirst(a: Task, b: Task): number {
  return Number(b.id) - Number(a.id);
}
