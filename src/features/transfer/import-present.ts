import { OWN_SOURCE } from "../../board/model/import-events.ts";
import type { Task } from "../../board/model/task.ts";
import type { BoardStore } from "../../store/board-store.ts";
import { everyTask } from "../../store/every-task.ts";
import { postsNewestFirst } from "../../store/post-shards.ts";
import { limitGarbage } from "../../system/garbage.ts";
import type { BoardData, Item } from "../../transfer/board-data.ts";

export type Standing = Pick<Task, "id" | "status">;

/** What the board has that bears on an import. */
export interface Present {
  /** The source's items that are here already. A post has no status. */
  twins: Map<Item, Pick<Task, "id"> & Partial<Standing>>;
  /** How many of those tasks have changed in the source since. */
  outdated: number;
  /** The tasks of earlier imports that the source waits for, by source and old id. An id that two had names neither. */
  earlier: Map<string, Standing | undefined>;
  ids: Set<number>;
  /** By `scopeOf`. */
  keys: Set<string>;
}

/** Goes through the whole board once. */
export async function findPresent(data: BoardData, store: BoardStore): Promise<Present> {
  const present: Present = { twins: new Map(), outdated: 0, earlier: new Map(), ids: new Set(), keys: new Set() };
  const { twins, earlier, ids, keys } = present;
  if (store.state.nextId === 1) return present;

  const awaited = new Set(data.tasks.flatMap(({ after }) => after ?? []));
  const twinsOfTask = twinFinder(data.tasks);
  await everyTask(store, (task) => {
    limitGarbage();
    const { id, status, origin } = task;
    ids.add(Number(id));
    if (task.key !== undefined) keys.add(scopeOf(task));
    for (const twin of twinsOfTask(task)) {
      if (!twins.has(twin) && twin.updatedAt > task.updatedAt) present.outdated++;
      twins.set(twin, { id, status });
    }
    if (!origin || !awaited.has(origin.id)) return;
    const key = `${origin.source} ${origin.id}`;
    earlier.set(key, earlier.has(key) ? undefined : { id, status });
  });
  const twinsOfPost = twinFinder(data.posts);
  for await (const post of postsNewestFirst(store)) {
    ids.add(Number(post.id));
    for (const twin of twinsOfPost(post)) twins.set(twin, { id: post.id });
  }
  return present;
}

export function scopeOf({ from, project, key }: Pick<Task, "from" | "project" | "key">): string {
  return JSON.stringify([from, project, key]);
}

type Known = Pick<Item, "id" | "origin" | "createdAt"> & { kind?: string };

function twinFinder<One extends Known>(items: One[]): (known: Known) => One[] {
  const firstId = ({ id, origin }: Known) => origin?.id ?? id;
  // Nearly every id has one item, and a list for each would double the memory that this takes.
  const byId = new Map<string, One | One[]>();
  for (const item of items) {
    const others = byId.get(firstId(item));
    if (Array.isArray(others)) others.push(item);
    else byId.set(firstId(item), others ? [others, item] : item);
  }
  return (known) => {
    const found = byId.get(firstId(known)) ?? [];
    return (Array.isArray(found) ? found : [found]).filter((item) => identityOf(item) === identityOf(known));
  };
}

/**
 * What stays the same however often an item is exported and imported. The time tells apart two boards' task 1, or two
 * repositories' bd-1. Another program's notes may have no time, but their ids are made from their words.
 */
function identityOf({ id, origin, createdAt, kind }: Known): string {
  const source = origin?.source ?? OWN_SOURCE;
  return JSON.stringify([source, origin?.id ?? id, kind && source !== OWN_SOURCE ? "" : createdAt]);
}
