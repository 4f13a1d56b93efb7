// A task that stands still: what it has in common with others that do, and what would move it.

import { detailText } from "../../base/attempt-detail.ts";
import { deadEndOf } from "../../board/inbox/dependencies.ts";
import { ALL } from "../../board/model/post.ts";
import { callsToAct, type Hold, isPersonsLimit, type Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { dutyOf } from "../../board/oversight/duty.ts";
import { troubleOf } from "../../board/oversight/trouble.ts";
import { possibleActions } from "../../board/tasks/decide.ts";
import type { Context } from "../../context/context.ts";
import { type Pauses, readPauses } from "../../settings/pauses.ts";
import { taskFinder } from "../../store/board-store.ts";
import { goesOnAt, type Wait } from "../pauses/waits.ts";
import type { Found } from "./need.ts";

/** These hold up every agent in every project. A pause of one agent has its name in the detail. */
const OF_THE_MACHINE: Hold["reason"][] = ["paused", "daily_budget", "hourly_limit"];

export function stallFinder(context: Context, view: CallerView): (task: Task, wait?: Wait) => Promise<Found> {
  const find = taskFinder(context.store);
  let pauses: Pauses | undefined;
  return async (task, wait) => {
    const { id, project, from, updatedAt } = task;
    const due = dutyOf(task, view)?.to;
    const waitingFor = due ?? task.to;
    const trouble = wait?.run ? `Its run waits, as ${detailText(wait.hold.detail)}.` : (troubleOf(task, view) ?? "");
    const words = { text: trouble + goesOnAt(wait?.until), by: from, at: updatedAt };
    const base = { ...words, kind: "stalled", item: task, task, waitingFor, isYours: true } as const;
    const allowed = possibleActions(task, view);
    const cancel = allowed.filter((action) => action === "cancel");
    const ways = [...allowed.filter((action) => action === "reassign" && !wait?.run), ...cancel];

    const deadEnd = deadEndOf(task);
    if (deadEnd) {
      const awaited = await find(deadEnd.taskId);
      const retry = awaited && possibleActions(awaited, view).includes("reopen") ? (["retry"] as const) : [];
      // Whoever may cancel a task may change what it waits for.
      const drop = cancel.map(() => "drop" as const);
      const cause = [project, deadEnd.taskId, deadEnd.ended];
      return { ...base, cause, deadEnd: deadEnd.taskId, actions: [...retry, ...drop, ...cancel] };
    }
    const wake = due && !wait?.run ? (["wake"] as const) : [];
    const hold = wait?.hold ?? task.notices.findLast(({ kind }) => callsToAct(kind))?.hold;
    if (!hold || hold.reason === "backoff")
      return { ...base, cause: [project, waitingFor, withoutFigures(trouble)], actions: [...wake, ...ways] };

    const { reason, detail, machine } = hold;
    const cause = OF_THE_MACHINE.includes(reason)
      ? [reason, detail, machine]
      : reason === "task_budget"
        ? [reason, id]
        : [project, waitingFor, reason, withoutFigures(detail)];
    const limit = wait && { reason, until: wait.until };
    if (!isPersonsLimit(hold)) return { ...base, cause, limit, actions: [...wake, ...ways] };
    // Waking lifts no pause and no budget. The day's is in the settings, as the text says.
    if (machine || reason === "daily_budget") return { ...base, cause, limit, actions: ways };
    if (reason === "task_budget") return { ...base, cause, limit, actions: ["budget", ...cancel] };
    pauses ??= readPauses(context.paths);
    const paused = pauses.has(ALL) ? ALL : (wait?.run?.agent ?? waitingFor ?? ALL);
    return { ...base, cause, limit: { reason, paused }, actions: ["resume", ...ways] };
  };
}

/** Ages and the ids of runs differ from task to task, and the clock changes them. */
function withoutFigures(text: string): string {
  return text.replace(/\d+[smhd]?( \d+[smh])?/g, "");
}
