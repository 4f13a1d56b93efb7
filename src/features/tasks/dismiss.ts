import { badInput } from "../../base/input.ts";
import { acknowledgements, viewInbox } from "../../board/inbox/inbox.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { callsToAct, type Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { type Context, record } from "../../context/context.ts";
import { findPost } from "../../store/post-shards.ts";
import { dismissal } from "../guidance/open-blockers.ts";
import { requireTask } from "../items/find.ts";
import { requirePost } from "../items/posts.ts";

export interface DismissRequest {
  ids?: string[];
  /** All that is in the caller's inbox. */
  all?: boolean;
}

/** Takes news out of the caller's inbox unread, and gives the ids of its items. A task that calls for an act stays. */
export async function dismiss(context: Context, { ids = [], all = false }: DismissRequest): Promise<string[]> {
  if (all === ids.length > 0)
    throw badInput("dismiss needs either the ids of tasks or --all.", "Run `agentbridge inbox` to see what waits.");
  const postIds: string[] = [];
  for (const id of new Set(ids)) if (await isPostId(id, context)) postIds.push(id);
  const decide = async (view: CallerView) => {
    const tasks: Task[] = all ? viewInbox(view, Number.POSITIVE_INFINITY).shown.map(({ task }) => task) : [];
    const events: BoardEvent[] = [];
    for (const id of new Set(ids)) {
      if (!postIds.includes(id)) tasks.push(await requireTask(context, id, view));
      else events.push(...dismissal(await requirePost(context, id, ["checkpoint", "message"], "inbox"), view));
    }
    return { events: [...events, ...acknowledgements(tasks, view, ({ kind }) => !callsToAct(kind))] };
  };
  const { events } = await record(context, decide, postIds.length > 0 ? "commit" : "note");
  return [...new Set(events.flatMap((event) => ("post" in event ? event.post : "task" in event ? event.task : [])))];
}

async function isPostId(id: string, { store }: Context): Promise<boolean> {
  return /^\d{1,15}$/.test(id) && !store.state.tasks.has(id) && (await findPost(store, id)) !== undefined;
}
