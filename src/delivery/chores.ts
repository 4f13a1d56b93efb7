import type { BoardEvent } from "../board/events.ts";
import { chores } from "../board/housekeeping.ts";
import { deadRuns } from "../board/run-rules.ts";
import { SYSTEM } from "../board/task.ts";
import { type BoardStore, worldOf } from "../store/board-store.ts";
import { forgetPresence } from "../store/presence-files.ts";

/** Does the housekeeping that is due, and returns what that was. */
export async function doChores(store: BoardStore): Promise<BoardEvent[]> {
  if (chores(worldOf(store)).length === 0) return [];
  for (const { id } of deadRuns(worldOf(store)))
    await (await import("../runs/process-tree.ts")).endLeftovers(id, store.folder);
  const { events } = await store.commit(() => ({ actor: { name: SYSTEM }, events: chores(worldOf(store)) }));
  for (const event of events) if (event.type === "session.forgotten") forgetPresence(store.folder, event.session);
  return events;
}
