import type { ArchiveCount } from "../model/board.ts";
import type { Task } from "../model/task.ts";

/** For a task that enters the archive, or leaves it. */
export function countArchived(counts: ArchiveCount[], task: Task, change: 1 | -1): void {
  const { status, project, sentFrom } = task;
  const from = sentFrom === undefined ? "" : task.from;
  const alike = counts.find(
    (one) => one.status === status && one.project === project && one.sentFrom === sentFrom && one.from === from,
  );
  if (alike) alike.count = Math.max(0, alike.count + change);
  else if (change > 0) counts.push({ status, project, sentFrom, from, count: change });
}

export function sumArchived(counts: ArchiveCount[], isWanted: (some: ArchiveCount) => boolean): number {
  return counts.filter(isWanted).reduce((sum, { count }) => sum + count, 0);
}
