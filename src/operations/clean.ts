import { ARCHIVE_AFTER_DAYS, archive, closedBefore } from "../board/housekeeping.ts";
import { isVisible, type Situation } from "../board/situation.ts";
import type { Task } from "../board/task.ts";
import { DAY } from "../board/time.ts";
import { act, type Bridge, situationOf } from "./bridge.ts";

export interface CleanRequest {
  days?: number;
  all?: boolean;
  dryRun?: boolean;
}

/** Moves the closed tasks that the caller can see to the archive, and returns them. It checks the journal first. */
export async function clean(bridge: Bridge, { days = ARCHIVE_AFTER_DAYS, all, dryRun }: CleanRequest): Promise<Task[]> {
  const due = (situation: Situation) =>
    closedBefore(situation.board, all ? Number.POSITIVE_INFINITY : situation.now - days * DAY).filter((task) =>
      isVisible(task, situation),
    );
  if (!dryRun) await bridge.store.verify();
  const found = due(situationOf(bridge));
  if (dryRun || found.length === 0) return found;
  const { tasks } = await act(bridge, (situation) => {
    const tasks = due(situation);
    return { tasks, events: tasks.map(archive) };
  });
  return tasks;
}
