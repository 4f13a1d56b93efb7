import type { Board } from "../board/board.ts";
import type { BoardEvent } from "../board/events.ts";
import { OWN_SOURCE } from "../board/evolve-import.ts";
import type { Task } from "../board/task.ts";
import { type ArchiveRecord, shelfByHash } from "./format.ts";
import type { Store } from "./store.ts";

const FAMILY = "origins";
const SHELVES = 64;

/** Indexes a task's old id, wherever the task itself goes. Another agentbridge's numbers would be mistaken for ours. */
export function originRecords({ id, origin }: Pick<Task, "id" | "origin">): ArchiveRecord[] {
  if (!origin || origin.source === OWN_SOURCE) return [];
  return [{ shelf: shelfByHash(FAMILY, SHELVES, origin.id), key: id, value: origin.id }];
}

/** Two sources may have used the same id. */
export async function idsByOrigin(store: Store<Board, BoardEvent>, oldId: string): Promise<string[]> {
  const shelf = await store.shelf(shelfByHash(FAMILY, SHELVES, oldId));
  return [...shelf].filter(([, value]) => value === oldId).map(([id]) => id);
}

export function hasOrigins(store: Store<Board, BoardEvent>): boolean {
  return store.shelves.some((name) => name.startsWith(FAMILY));
}
