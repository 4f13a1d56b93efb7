import type { Board } from "../board/board.ts";
import type { BoardEvent } from "../board/events.ts";
import { OWN_SOURCE } from "../board/evolve-import.ts";
import type { Task } from "../board/task.ts";
import { type ArchiveRecord, shelfByHash } from "./format.ts";
import type { Store } from "./store.ts";

const FAMILY = "origins";
const SHELVES = 64;

/** Indexes a task's old ids, wherever the task itself goes. Another board's 12 would be mistaken for ours, so it is `old:12`. */
export function originRecords({ id, origin }: Pick<Task, "id" | "origin">): ArchiveRecord[] {
  if (!origin) return [];
  const previous = origin.details?.previousId;
  const names = [
    origin.source === OWN_SOURCE ? `old:${origin.id}` : origin.id,
    ...(typeof previous === "string" ? [`old:${previous}`] : []),
  ];
  return [...new Set(names)].map((name, index) => ({
    shelf: shelfByHash(FAMILY, SHELVES, name),
    key: `${id}.${index}`,
    value: name,
  }));
}

/** Two sources may have used the same id. */
export async function idsByOrigin(store: Store<Board, BoardEvent>, oldId: string): Promise<string[]> {
  const shelf = await store.shelf(shelfByHash(FAMILY, SHELVES, oldId));
  return [...shelf].filter(([, value]) => value === oldId).map(([key]) => key.replace(/\..*/, ""));
}

export function hasOrigins(store: Store<Board, BoardEvent>): boolean {
  return store.shelves.some((name) => name.startsWith(FAMILY));
}
