// What has closed in a report's period. Only the journal has the time of that, since a later comment also updates a task.

import { DAY, timeOf } from "../../base/time.ts";
import { isRemark } from "../../board/model/lifecycle.ts";
import { isRunId } from "../../board/model/run.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import { isVisible } from "../../board/model/view.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { taskFinder } from "../../store/board-store.ts";
import { newestFirst } from "../../store/journal/history.ts";

export interface Closed {
  task: Task;
  at: string;
}

/** Work that was handed out longer ago than this is no news. */
const LONGEST_ABSENCE = 30 * DAY;

/** Without `wanted`, it is a day, or reaches back to when work was last handed out, as over a weekend. */
export async function periodOf(context: Context, wanted?: number): Promise<{ since: number; closed: Closed[] }> {
  const { store, warn } = context;
  const view = callerViewOf(context);
  const find = taskFinder(store);
  const dayAgo = view.now - DAY;
  const closings = new Map<string, string>();
  let since = wanted;
  const commits = newestFirst(store.journal, store.position, ({ description }) =>
    warn(`The report is incomplete: ${description}.`),
  );
  for await (const { at, actor, events } of commits) {
    if (timeOf(at) < (since ?? view.now - LONGEST_ABSENCE)) break;
    for (const event of events.toReversed()) {
      if (event.type === "task.changed" && !isRemark(event.action) && !isOpen(event) && !closings.has(event.task))
        closings.set(event.task, at);
      // What runs send each other during the night does not show that anybody was there.
      if (event.type === "task.sent" && !isRunId(actor.session) && isVisible({ ...event, from: actor.name }, view))
        since ??= Math.min(timeOf(at), dayAgo);
    }
  }
  since ??= dayAgo;
  const closed: Closed[] = [];
  for (const [id, at] of [...closings].reverse()) {
    const task = timeOf(at) >= since ? await find(id) : undefined;
    // A workflow stands for its steps.
    if (task && !isOpen(task) && !task.step && isVisible(task, view)) closed.push({ task, at });
  }
  return { since, closed };
}
