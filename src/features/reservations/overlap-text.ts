import type { Task } from "../../board/model/task.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";

/** Adds to the reply to a claim what others have reserved among the task's files. */
export async function withOverlaps<Json>(reply: Reply<Json>, { id }: Task, context: Context): Promise<Reply<Json>> {
  if (context.store.state.reservations.some(({ claim }) => claim === id))
    return (await import("./replies.ts")).withReserved(reply, id, callerViewOf(context));
  return { ...reply, json: async () => ({ ...(await reply.json()), reservations: [], overlaps: [] }) };
}
