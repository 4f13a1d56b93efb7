import { closeSync, readSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as delay } from "node:timers/promises";
import { EVENTS, type RunProgress } from "../runs/run-files.ts";
import { openArtifact } from "./artifacts.ts";
import type { Bridge } from "./bridge.ts";

export type { RunProgress };

const POLL_MS = 50;
const CHUNK_BYTES = 256 * 1024;
/** No event of ours is that long, but anybody may have written the file. */
const MAX_LINE_CHARACTERS = 1024 * 1024;

/**
 * A run's events from its start, until `ended` settles. They are read from its file whoever supervises it, so a slow
 * reader holds up nothing and fills no memory.
 */
export async function* followRun(bridge: Bridge, id: string, ended: Promise<unknown>): AsyncGenerator<RunProgress> {
  const over = new AbortController();
  const stop = () => over.abort();
  ended.then(stop, stop);
  const decoder = new StringDecoder();
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let fd: number | undefined;
  let rest = "";
  try {
    for (;;) {
      const isLastLook = over.signal.aborted;
      fd ??= openArtifact(bridge, id, EVENTS)?.fd;
      const bytes = fd === undefined ? 0 : readSync(fd, chunk);
      const lines = (rest + decoder.write(chunk.subarray(0, bytes))).split("\n");
      rest = (lines.pop() ?? "").slice(0, MAX_LINE_CHARACTERS);
      yield* lines.flatMap(eventIn);
      if (bytes > 0) continue;
      if (isLastLook) return;
      await delay(POLL_MS, undefined, { signal: over.signal }).catch(() => {});
    }
  } finally {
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
