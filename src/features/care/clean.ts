import { DAY, SECOND } from "../../base/time.ts";
import { archive, closedBefore } from "../../board/housekeeping.ts";
import { needsDriver } from "../../board/landing/turn.ts";
import type { Task } from "../../board/model/task.ts";
import { type CallerView, isVisible } from "../../board/model/view.ts";
import { ARCHIVE_AFTER_DAYS } from "../../board/oversight/look-at.ts";
import { act, type Context, callerViewOf, isSandboxed } from "../../context/context.ts";
import { looks } from "../../context/patience.ts";
import { steadyNow } from "../../system/awake-clock.ts";

export interface CleanRequest {
  days?: number;
  all?: boolean;
  dryRun?: boolean;
}

/** Less than the minute after which hosts give up on a tool call. */
const PATIENCE = 45 * SECOND;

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
  await untilRecorded(found, context);
  const { tasks } = await act(context, (view) => {
    const tasks = due(view).filter((task) => !needsDriver(task, view.board));
    return { tasks, events: tasks.map(archive) };
  });
  return tasks;
}

/** A courier reads a task's change just after it has closed. A sandboxed command cannot start one, so it does not wait. */
async function untilRecorded(tasks: Task[], context: Context): Promise<void> {
  const isUnfinished = ({ id }: Task) => {
    const fresh = context.store.state.tasks.get(id);
    return fresh !== undefined && needsDriver(fresh, context.store.state);
  };
  if (isSandboxed(context) || !tasks.some(isUnfinished)) return;
  const deadline = steadyNow() + PATIENCE;
  for await (const _ of looks(context, undefined, () => deadline))
    if (!tasks.some(isUnfinished) || steadyNow() >= deadline) return;
}
