import { BAD, isObject } from "../base/shapes.ts";
import { readEvent } from "../board/stored/events.ts";
import { storedPost } from "../board/stored/posts.ts";
import { storedRun } from "../board/stored/runs.ts";
import { readState } from "../board/stored/state.ts";
import { actor, storedTask } from "../board/stored/tasks.ts";
import type { ArchiveRecord, Commit } from "./journal/format.ts";

/** Takes out of a commit what the board does not know, and returns whether the rest makes sense. */
export function readCommit(commit: Pick<Commit<unknown>, "actor" | "events" | "recovery" | "rescued">): boolean {
  const { recovery, rescued } = commit;
  if (recovery) {
    if (typeof recovery.reason !== "string" || !isObject(recovery.state)) return false;
    readState(recovery.state);
  }
  if (Array.isArray(rescued)) commit.rescued = rescued.filter(readRecord);
  return actor(commit.actor) !== BAD && commit.events.every(readEvent);
}

function readRecord(record: ArchiveRecord | null): boolean {
  const { shelf: shard, key, value } = record ?? {};
  if (typeof shard !== "string" || typeof key !== "string") return false;
  if (shard.startsWith("tasks-")) return storedTask(value) !== BAD;
  if (shard.startsWith("posts-")) return storedPost(value) !== BAD;
  if (shard.startsWith("runs-")) return key.startsWith("kept ") ? typeof value === "boolean" : storedRun(value) !== BAD;
  return typeof value === "string";
}
