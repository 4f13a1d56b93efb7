import { DAY } from "../../base/time.ts";
import { ARCHIVE_AFTER_DAYS, archive, closedBefore } from "../../board/housekeeping.ts";
import type { Task } from "../../board/model/task.ts";
import { type CallerView, isVisible } from "../../board/model/view.ts";
import { act, type Context, callerViewOf } from "../../context/context.ts";

export interface CleanRequest {
  days?: number;
  all?: boolean;
  dryRun?: boolean;
}

/** Moves the closed tasks that the caller can see to the archive, and returns them. It checks the journal first. */
export async function clean(
  context: Context,
  { days = ARCHIVE_AFTER_DAYS, all, dryRun }: CleanRequest,
): Promise<Task[]> {
  const due = (view: CallerView) =>
    closedBefore(view.board, all ? Number.POSITIVE_INFINITY : view.now - days * DAY).filter((task) =>
      isVisible(task, view),
    );
  if (!dryRun) await context.store.verify();
  const found = due(callerViewOf(context));
  if (dryRun || found.length === 0) return found;
  const { tasks } = await act(context, (view) => {
    const tasks = due(view);
    return { tasks, events: tasks.map(archive) };
  });
  return tasks;
}
