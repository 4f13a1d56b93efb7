import type { Task } from "../board/task.ts";
import { type Bridge, situationOf } from "../operations/bridge.ts";
import type { Reply } from "./reply.ts";

/** Adds to the reply to a claim what others have reserved among the task's files. */
export async function withOverlaps(reply: Reply, { id }: Task, bridge: Bridge): Promise<Reply> {
  if (bridge.store.state.reservations.some(({ claim }) => claim === id))
    return (await import("./reservations.ts")).withReserved(reply, id, situationOf(bridge));
  return { ...reply, json: async () => ({ ...((await reply.json()) as object), reservations: [], overlaps: [] }) };
}
