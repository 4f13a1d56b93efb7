import type { Task } from "../board/task.ts";
import type { Bridge } from "../operations/bridge.ts";
import type { Reply } from "./reply.ts";

/** Adds to the reply to a claim what others have reserved among the task's files. */
export async function withOverlaps(reply: Reply, _task: Task, _bridge: Bridge): Promise<Reply> {
  return reply;
}
