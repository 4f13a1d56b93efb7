import { isWatched } from "../../board/model/task-table.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { dataReply } from "../../replies/reply.ts";
import { hasDayBudget } from "../../settings/limits.ts";
import { findPost } from "../../store/post-shards.ts";
import { inboxReply, STATUS_LENGTH, statusReply } from "../items/list-replies.ts";
import { inbox, inboxTasks, show, summary } from "../items/read.ts";
import { eachJson, taskJson } from "../items/task-json.ts";
import { taskReply } from "../tasks/task-replies.ts";

export async function readInbox(context: Context, { limit }: { limit?: number }) {
  return inboxReply(await inbox(context, limit), context);
}

export async function readTasks(context: Context) {
  return dataReply(await eachJson(await inboxTasks(context), (task) => taskJson(task, context)));
}

export async function readStatus(context: Context, options: { oneliner?: boolean }) {
  const inbox = await summary(context, options.oneliner ? 0 : STATUS_LENGTH);
  const limits =
    !options.oneliner && mayHaveLimits(context)
      ? (await import("../pauses/waits.ts")).limitsReport(context)
      : undefined;
  return statusReply(inbox, context, { ...options, limits });
}

function mayHaveLimits({ store: { state }, config }: Context): boolean {
  const isHeld = ({ hold }: { hold?: unknown }) => hold !== undefined;
  return (
    hasDayBudget(config) ||
    [...state.runs.values()].some((run) => isHeld(run) || run.unattended) ||
    state.tasks.batches(isWatched).some(({ task }) => task.notices.some(isHeld))
  );
}

export async function showTask(context: Context, { id }: { id?: string }) {
  return dataReply(await taskJson(await show(context, id), context));
}

export async function showItem(context: Context, { id, full }: { id?: string; full?: boolean }): Promise<Reply> {
  if (id?.startsWith("run-")) return (await import("../runs/run-replies.ts")).showRunReply(context, id, { full });
  // The code for posts is in another bundle, which an archived task or an old id should not have to load.
  const digits = /^#?0*(\d{1,15})$/.exec(id?.trim() ?? "")?.[1];
  const isPost = digits && !context.store.state.tasks.has(digits) && (await findPost(context.store, digits));
  const post = isPost && (await (await import("../items/posts.ts")).showPost(context, digits));
  if (post) return (await import("../items/post-replies.ts")).postReply(post, context, { full });
  return taskReply(await show(context, id), context, { full });
}
