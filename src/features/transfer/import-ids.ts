import { oneLine } from "../../base/text.ts";
import { describeCycle, findCycle } from "../../board/inbox/dependencies.ts";
import { OWN_SOURCE, type WholePost, type WholeTask } from "../../board/model/import-events.ts";
import type { Origin } from "../../board/model/task.ts";
import { type BoardData, type Item, type PostItem, type TaskItem, whereOf } from "../../transfer/board-data.ts";
import { badRecord } from "../../transfer/json.ts";
import type { Present, Standing } from "./import-present.ts";

/** Which ids the source's items get here. */
export class Numbering {
  /** What the board does not have yet, in the order of its ids here. */
  readonly tasks: TaskItem[];
  readonly posts: PostItem[];
  /** The same tasks, each after those that it waits for. However few of them get stored, none waits for one that is not. */
  readonly storingOrder: TaskItem[];
  readonly keepsIds: boolean;
  /** Of the new items, unless they keep their ids. Others may take ids until the first commit. */
  firstId: number;

  readonly #data: BoardData;
  readonly #present: Present;
  /** Those that are new come first. */
  readonly #items: (TaskItem | PostItem)[];
  readonly #places = new Map<string, number>();

  constructor(data: BoardData, present: Present, nextId: number) {
    [this.#data, this.#present, this.firstId] = [data, present, nextId];
    const inOrder = this.#isOwn
      ? [...data.tasks, ...data.posts].sort((a, b) => Number(a.id) - Number(b.id))
      : [...byTime(data.tasks), ...byTime(data.posts)];
    const fresh = inOrder.filter((item) => !present.twins.has(item));
    this.#items = fresh.concat(inOrder.filter((item) => present.twins.has(item)));
    for (const [place, { id }] of this.#items.entries()) this.#places.set(id, place);
    this.tasks = fresh.filter(isTask);
    this.posts = fresh.filter((item): item is PostItem => !isTask(item));
    this.keepsIds = this.#isOwn && (nextId === 1 || wasBegunWithItsIds(fresh, present, nextId));
    this.storingOrder = inStoringOrder(this.tasks);
  }

  get #isOwn(): boolean {
    return this.#data.format === "agentbridge";
  }

  /** The first id that the import leaves free. */
  get nextId(): number {
    const { tasks, posts } = this;
    if (!this.keepsIds) return this.firstId + tasks.length + posts.length;
    return Math.max(this.#data.nextId ?? 1, ...[tasks, posts].map((items) => Number(items.at(-1)?.id ?? 0) + 1));
  }

  /** The id here for an id of the source, whether its item is new or came earlier. */
  idFor(sourceId: string): string | undefined {
    const place = this.#places.get(sourceId);
    if (place === undefined) return undefined;
    const twin = this.#present.twins.get(this.#items[place] as Item);
    return twin?.id ?? (this.keepsIds ? sourceId : String(this.firstId + place));
  }

  /** The tasks here that it comes after, as they stood when the import began, and the ids that name no task. */
  dependenciesOf({ after = [], origin }: TaskItem): { found: Standing[]; missing: string[] } {
    const found = new Map<string, Standing>();
    const missing: string[] = [];
    for (const id of after) {
      const task = this.#standingOf(id, origin?.source);
      if (task) found.set(task.id, task);
      else missing.push(id);
    }
    return { found: [...found.values()], missing };
  }

  originFor({ id, origin }: WholeTask | WholePost): Origin | undefined {
    if (!this.#isOwn || this.idFor(id) === id) return origin;
    return origin ? { ...origin, details: { ...origin.details, previousId: id } } : { source: OWN_SOURCE, id };
  }

  #standingOf(sourceId: string, source: string | undefined): Standing | undefined {
    const item = this.#items[this.#places.get(sourceId) ?? -1];
    // A source that is imported in parts may name a task of an earlier part.
    if (!item) return this.#isOwn ? undefined : this.#present.earlier.get(`${source} ${sourceId}`);
    if (!isTask(item)) return undefined;
    return { id: this.idFor(sourceId) as string, status: this.#present.twins.get(item)?.status ?? item.status };
  }
}

function isTask(item: TaskItem | PostItem): item is TaskItem {
  return "status" in item;
}

/** Every time has been brought into one form, in which it sorts as text. */
function byTime<One extends Item>(items: One[]): One[] {
  return items.toSorted((a, b) => Number(a.createdAt > b.createdAt) - Number(a.createdAt < b.createdAt));
}

/** An import that was cut short has left some items under their own ids, and the ids of the rest set aside. */
function wasBegunWithItsIds(fresh: Item[], { twins, ids }: Present, nextId: number): boolean {
  for (const [item, twin] of twins) if (item.id !== twin.id) return false;
  return twins.size > 0 && fresh.every(({ id }) => Number(id) < nextId && !ids.has(Number(id)));
}

/** No task that is here already waits for a new one, so any cycle lies among the new. */
function inStoringOrder(tasks: TaskItem[]): TaskItem[] {
  const byId = new Map<string, TaskItem>();
  for (const task of tasks) byId.set(task.id, task);
  const order = new Set<string>();
  const cycle = findCycle(byId.keys(), (id) => byId.get(id)?.after, order);
  if (!cycle) return [...order].flatMap((id) => byId.get(id) ?? []);
  const where = whereOf(byId.get(cycle[0] as string) as TaskItem);
  throw badRecord(where, `these tasks wait for each other, so none could start: ${oneLine(describeCycle(cycle))}`);
}
