import type { BoardEvent } from "../board/events.ts";
import { chores } from "../board/housekeeping.ts";
import { deadRuns } from "../board/run-rules.ts";
import { SYSTEM } from "../board/task.ts";
import { SECOND } from "../board/time.ts";
import { type BoardStore, worldOf } from "../store/board-store.ts";
import { forgetPresence } from "../store/presence-files.ts";

/** When a store last had no stall to report. That takes a look at every task, which a busy server need not take for each call. */
const lastQuiet = new WeakMap<BoardStore, number>();

/** Does the housekeeping that is due, and returns what that was. */
export async function doChores(store: BoardStore): Promise<BoardEvent[]> {
  const world = worldOf(store);
  const looksForStalls = Math.abs(world.now - (lastQuiet.get(store) ?? 0)) >= SECOND;
  if (chores(world, { looksForStalls }).length === 0) {
    if (looksForStalls) lastQuiet.set(store, world.now);
    return [];
  }
  for (const { id } of deadRuns(worldOf(store)))
    await (await import("../runs/process-tree.ts")).endLeftovers(id, store.folder);
  const { events } = await store.commit(() => ({ actor: { name: SYSTEM }, events: chores(worldOf(store)) }));
  for (const event of events) if (event.type === "session.forgotten") forgetPresence(store.folder, event.session);
  return events;
}
