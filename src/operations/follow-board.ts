import type { Connection } from "./bridge.ts";

/**
 * Yields once it is watching, and then whenever the journal has moved, with the board caught up. With nothing new it
 * yields false every few seconds, for what the clock or a session's presence changes.
 */
export async function* followBoard({ store }: Connection, signal: AbortSignal): AsyncGenerator<boolean> {
  const watcher = await store.watch();
  signal.addEventListener("abort", watcher.poke);
  try {
    for (let seen: string | null | undefined; !signal.aborted; await watcher.changed()) {
      // The caller's next operation reports what is wrong with the board.
      await store.refresh().catch(() => {});
      const hasMoved = store.position.id !== seen;
      seen = store.position.id;
      yield hasMoved;
    }
  } finally {
    signal.removeEventListener("abort", watcher.poke);
    await watcher.close();
  }
}
