import { byUrgency, isClaimable, isOpen, type Status, type Task } from "../../board/model/task.ts";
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
  const isWanted = (task: Task) =>
    isInScope(task) && (!ready || isClaimable(task)) && (status ? task.status === status : all || isOpen(task));
  const mayBeArchived = all && !ready && !(status && isOpen({ status }));
  const archived = mayBeArchived ? await archivedTasks(context.store) : [];
  const table = context.store.state.tasks;
  const end = offset + limit;
  const look = () => {
    const tally = table.tally();
    const tasks = [...tally.keys(), ...archived].filter(isWanted);
    const closed = tasks.filter((task) => !isOpen(task)).sort(newestFirst);
    return { tally, tasks: [...tasks.filter(isOpen).sort(byUrgency), ...closed] };
  };
  // A task that is near enough the top may stand for others that are too. Getting it brings those out.
  const first = look();
  const standIns = first.tasks.slice(0, end).filter((task) => (first.tally.get(task) ?? 1) > 1);
  for (const { id } of standIns) table.get(id);
  const { tally, tasks } = standIns.length > 0 ? look() : first;
  return {
    shown: tasks.slice(offset, end),
    total: tasks.reduce((sum, task) => sum + (tally.get(task) ?? 1), 0),
    unlisted:
      all || ready ? 0 : sumArchived(context.store.state.archived, (some) => some.status === status && isInScope(some)),
  };
}

function newestFirst(a: Task, b: Task): number {
  return Number(b.id) - Number(a.id);
}
