import { SYSTEM } from "../base/names.ts";
import { SECOND } from "../base/time.ts";
import { housekeeping } from "../board/housekeeping.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { deadRuns } from "../board/runs/run-rules.ts";
import { type BoardStore, boardViewOf } from "../store/board-store.ts";
import { forgetPresence } from "../store/sessions/presence-files.ts";

/** When a store last had no stall to report. That takes a look at every task, which a busy server need not take for each call. */
const lastQuiet = new WeakMap<BoardStore, number>();

/** Does the housekeeping that is due, and returns what that was. */
export async function doHousekeeping(store: BoardStore): Promise<BoardEvent[]> {
  const view = boardViewOf(store);
  const looksForStalls = Math.abs(view.now - (lastQuiet.get(store) ?? 0)) >= SECOND;
  if (housekeeping(view, { looksForStalls }).length === 0) {
    if (looksForStalls) lastQuiet.set(store, view.now);
    return [];
  }
  for (const { id } of deadRuns(boardViewOf(store)))
    await (await import("../runs/process/process-tree.ts")).endLeftovers(id, store.folder);
  const { events } = await store.commit(() => ({ actor: { name: SYSTEM }, events: housekeeping(boardViewOf(store)) }));
  for (const event of events) if (event.type === "session.forgotten") forgetPresence(store.folder, event.session);
  return events;
}
