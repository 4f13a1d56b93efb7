import { badInput } from "../../base/input.ts";
import { acknowledgements, viewInbox } from "../../board/inbox/inbox.ts";
import { callsToAct, type Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { type Context, record } from "../../context/context.ts";
import { requireTask } from "../items/find.ts";

export interface DismissRequest {
  ids?: string[];
  /** All that is in the caller's inbox. */
  all?: boolean;
}

/** Takes the news of tasks out of the caller's inbox unread, and gives their ids. What calls for an act stays. */
export async function dismiss(context: Context, { ids = [], all = false }: DismissRequest): Promise<string[]> {
  if (all === ids.length > 0)
    throw badInput("dismiss needs either the ids of tasks or --all.", "Run `agentbridge inbox` to see what waits.");
  const decide = async (view: CallerView) => {
    const tasks: Task[] = all ? viewInbox(view, Number.POSITIVE_INFINITY).shown.map(({ task }) => task) : [];
    for (const id of new Set(ids)) tasks.push(await requireTask(context, id, view));
    return { events: acknowledgements(tasks, view, ({ kind }) => !callsToAct(kind)) };
  };
  const { events } = await record(context, decide, "note");
  return [...new Set(events.map(({ task }) => task))];
}
