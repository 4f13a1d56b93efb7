import { oneLine } from "../../base/text.ts";
import { describeCycle, findCycle } from "../../board/inbox/dependencies.ts";
import type { WholePost, WholeTask } from "../../board/model/import-events.ts";
import { OWN_SOURCE } from "../../board/model/import-events.ts";
import type { Post } from "../../board/model/post.ts";
import type { Origin, Task } from "../../board/model/task.ts";
import type { BoardData, Item } from "../../transfer/board-data.ts";
import { badRecord } from "../../transfer/json.ts";

export interface Numbering {
  /** What the board does not have yet, in the order of its ids here. */
  tasks: Item<WholeTask>[];
  posts: Item<WholePost>[];
  keepsIds: boolean;
  /** The id here for an id of the source, whether its item is new or came earlier. */
  idFor(sourceId: string, source?: string): string | undefined;
  originFor(record: WholeTask | WholePost): Origin | undefined;
  /** How many tasks are here already, but have changed in the source since. */
  outdated: number;
}

type Known = Pick<Task, "id" | "origin" | "createdAt"> & { kind?: string };

export function numberItems(data: BoardData, present: { tasks: Task[]; posts: Post[] }, nextId: number): Numbering {
  const isOwn = data.format === "agentbridge";
  const keepsIds = isOwn && nextId === 1;
  const here = new Map([...present.tasks, ...present.posts].map((item) => [identityOf(item), item]));
  const ids = new Map<string, string>();
  const fresh = new Set<Item<Known>>();
  let outdated = 0;
  let next = nextId;

  const byTime = (a: Item<Known>, b: Item<Known>) => Date.parse(a.record.createdAt) - Date.parse(b.record.createdAt);
  const inOrder: Item<WholeTask | WholePost>[] = isOwn
    ? [...data.tasks, ...data.posts].sort((a, b) => Number(a.record.id) - Number(b.record.id))
    : [...data.tasks.toSorted(byTime), ...data.posts.toSorted(byTime)];
  for (const item of inOrder) {
    const { record } = item;
    const twin = here.get(identityOf(record));
    ids.set(record.id, twin?.id ?? (keepsIds ? record.id : String(next++)));
    if (!twin) fresh.add(item);
    else if ("updatedAt" in twin && "updatedAt" in record && record.updatedAt > twin.updatedAt) outdated++;
  }

  const earlier = earlierImports(present.tasks);
  const newOf = <Whole extends Known>(items: Item<Whole>[]) =>
    items.filter((item) => fresh.has(item)).sort((a, b) => Number(ids.get(a.record.id)) - Number(ids.get(b.record.id)));
  const tasks = newOf(data.tasks);
  refuseCycle(tasks);
  return {
    tasks,
    posts: newOf(data.posts),
    keepsIds,
    outdated,
    idFor: (id, source) => ids.get(id) ?? (isOwn ? undefined : earlier.get(`${source} ${id}`)),
    originFor({ id, origin }) {
      if (!isOwn || ids.get(id) === id) return origin;
      return origin ? { ...origin, details: { ...origin.details, previousId: id } } : { source: OWN_SOURCE, id };
    },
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

/** A source that is imported in parts may name a task of an earlier part. An id that two tasks had names neither. */
function earlierImports(tasks: Task[]): Map<string, string | undefined> {
  const ids = new Map<string, string | undefined>();
  for (const { id, origin } of tasks) {
    const key = `${origin?.source} ${origin?.id}`;
    if (origin) ids.set(key, ids.has(key) ? undefined : id);
  }
  return ids;
}

/** No task that is here already waits for a new one, so any cycle lies among the new. */
function refuseCycle(tasks: Item<WholeTask>[]): void {
  const byId = new Map(tasks.map((item) => [item.record.id, item]));
  const cycle = findCycle(byId.keys(), (id) => byId.get(id)?.record.after);
  if (!cycle) return;
  const where = byId.get(cycle[0] ?? "")?.where?.() ?? "The source";
  throw badRecord(where, `these tasks wait for each other, so none could start: ${oneLine(describeCycle(cycle))}`);
}
