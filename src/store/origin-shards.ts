import type { Board } from "../board/model/board.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { OWN_SOURCE } from "../board/model/import-events.ts";
import type { Task } from "../board/model/task.ts";
import { type ArchiveRecord, shardByHash } from "./journal/format.ts";
import type { Store } from "./store.ts";

const FAMILY = "origins";
const SHARDS = 64;

/** Indexes a task's old ids, wherever the task itself goes. Another board's 12 would be mistaken for ours, so it is `old:12`. */
export function originRecords({ id, origin }: Pick<Task, "id" | "origin">): ArchiveRecord[] {
  if (!origin) return [];
  const previous = origin.details?.previousId;
  const names = [
    origin.source === OWN_SOURCE ? `old:${origin.id}` : origin.id,
    ...(typeof previous === "string" ? [`old:${previous}`] : []),
  ];
  return [...new Set(names)].map((name, index) => ({
    shelf: shardByHash(FAMILY, SHARDS, name),
    key: `${id}.${index}`,
    value: name,
  }));
}

/** Two sources may have used the same id. */
export async function idsByOrigin(store: Store<Board, BoardEvent>, oldId: string): Promise<string[]> {
  const shard = await store.shard(shardByHash(FAMILY, SHARDS, oldId));
  return [...shard].filter(([, value]) => value === oldId).map(([key]) => key.replace(/\..*/, ""));
}

export function hasOrigins(store: Store<Board, BoardEvent>): boolean {
  return store.shards.some((name) => name.startsWith(FAMILY));
}
