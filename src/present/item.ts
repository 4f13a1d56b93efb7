import type { Bridge } from "../operations/bridge.ts";
import { show } from "../operations/read.ts";
import type { Reply } from "./reply.ts";
import { taskReply } from "./task.ts";

export async function showReply(bridge: Bridge, id: string | undefined, options: { full?: boolean }): Promise<Reply> {
  return taskReply(await show(bridge, id), bridge, options);
}
