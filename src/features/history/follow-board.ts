import { noting } from "../../base/faults.ts";
import type { Connection } from "../../context/context.ts";
import { taskFinder } from "../../store/board-store.ts";
import { newestFirst } from "../../store/journal/history.ts";
import { type Activity, entriesOf } from "./activity.ts";

/** One commit, as activity. That of a run or a session may have no entries. */
interface Change {
  seq: number;
  entries: Activity[];
  hasMore: boolean;
}

/** One commit may hold any number of events, as those of an import do. */
const MAX_ENTRIES = 100;

/**
 * Yields once it is watching, and then whenever the journal has moved, with the board caught up. With nothing new it
 * yields false every few seconds, for what the clock or a session's presence changes.
 */
export async function* followBoard({ store }: Connection, signal: AbortSignal): AsyncGenerator<boolean> {
  const watcher = await store.watch();
  signal.addEventListener("abort", watcher.poke);
  try {
    for (let seen: string | null | undefined; !signal.aborted; await watcher.changed()) {
      await store.refresh().catch(noting("following the board"));
      const hasMoved = store.position.id !== seen;
      seen = store.position.id;
      yield hasMoved;
    }
  } finally {
    signal.removeEventListener("abort", watcher.poke);
    await watcher.close();
  }
}

/** The commits after `after`, up to and with `last`, of every project and newest first. */
export async function* changesBetween({ store }: Connection, after: number, last: number): AsyncGenerator<Change> {
  const find = taskFinder(store);
  for await (const commit of newestFirst(store.journal, store.position, () => {})) {
    if (commit.seq <= after) return;
    if (commit.seq > last) continue;
    const change: Change = { seq: commit.seq, entries: [], hasMore: false };
    for await (const entry of entriesOf(commit, store, find)) {
      change.hasMore = change.entries.length === MAX_ENTRIES;
      if (change.hasMore) break;
      change.entries.unshift(entry);
    }
    yield change;
  }
}
