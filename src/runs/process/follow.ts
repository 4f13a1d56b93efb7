import { closeSync, readSync } from "node:fs";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import type { BoardStore } from "../../store/board-store.ts";
import type { Watcher } from "../../system/watch.ts";
import { EVENTS, openRunFile, type RunProgress, runsFolder } from "./run-files.ts";

const CHUNK_BYTES = 64 * 1024;
/** No event of ours is that long, but anybody may have written the file. */
const MAX_LINE_CHARACTERS = 1024 * 1024;

/**
 * A run's events from its start, until `ended` settles. They are read from its file whoever supervises it, so a slow
 * reader holds up nothing and fills no memory.
 */
export async function* followRun(
  { store }: { store: BoardStore },
  id: string,
  ended: Promise<unknown>,
): AsyncGenerator<RunProgress> {
  let isOver = false;
  let watching: { path: string; watcher: Watcher } | undefined;
  const stop = () => {
    isOver = true;
    watching?.watcher.poke();
  };
  ended.then(stop, stop);
  const decoder = new StringDecoder();
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let fd: number | undefined;
  let rest = "";
  try {
    for (;;) {
      const isLastLook = isOver;
      fd ??= openRunFile(store.folder, id, EVENTS)?.fd;
      const bytes = fd === undefined ? 0 : readSync(fd, chunk);
      const lines = (rest + decoder.write(chunk.subarray(0, bytes))).split("\n");
      rest = (lines.pop() ?? "").slice(0, MAX_LINE_CHARACTERS);
      yield* lines.flatMap(eventIn);
      if (bytes > 0) continue;
      if (isLastLook) return;
      // Its file is there by the time that the journal says it was launched.
      const path = fd === undefined ? store.journal.path : join(runsFolder(store.folder), id, EVENTS);
      if (watching?.path === path) await watching.watcher.changed();
      else {
        await watching?.watcher.close();
        watching = { path, watcher: await (await import("../../system/watch.ts")).watchFile(path) };
      }
    }
  } finally {
    await watching?.watcher.close();
    if (fd !== undefined) closeSync(fd);
  }
}

function eventIn(line: string): RunProgress[] {
  try {
    const event = JSON.parse(line);
    return typeof event.type === "string" && event.type !== "result" ? [event] : [];
  } catch {
    return [];
  }
}
