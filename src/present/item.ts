import type { Bridge } from "../operations/bridge.ts";
import { show } from "../operations/read.ts";
import type { Reply } from "./reply.ts";
import { taskReply } from "./task.ts";

export async function showReply(bridge: Bridge, id: string | undefined, options: { full?: boolean }): Promise<Reply> {
  if (id?.startsWith("run-")) return (await import("./run.ts")).showRunReply(bridge, id, options);
  const mayBePost = id !== undefined && !bridge.store.state.tasks.has(id);
  const post = mayBePost ? await (await import("../operations/posts.ts")).showPost(bridge, id) : undefined;
  if (post) return (await import("./post.ts")).postReply(post, bridge, options);
  return taskReply(await show(bridge, id), bridge, options);
}
