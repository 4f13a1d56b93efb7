import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { show } from "../items/read.ts";
import { taskReply } from "../tasks/task-replies.ts";

export async function showReply(context: Context, id: string | undefined, options: { full?: boolean }): Promise<Reply> {
  if (id?.startsWith("run-")) return (await import("../runs/run-replies.ts")).showRunReply(context, id, options);
  const mayBePost = id !== undefined && !context.store.state.tasks.has(id);
  const post = mayBePost ? await (await import("../items/posts.ts")).showPost(context, id) : undefined;
  if (post) return (await import("../items/post-replies.ts")).postReply(post, context, options);
  return taskReply(await show(context, id), context, options);
}
