import type { Task } from "./task.ts";

/** Stored tasks that have not been parsed yet, oldest first. */
export interface Page {
  count: number;
  first(): unknown;
  last(): unknown;
  /** Whether this stands anywhere in their JSON. */
  mentions(json: string): boolean;
  read(): unknown[];
}

/** What a page throws once it finds itself damaged. `recall` gives all the tasks that its file was written with. */
export function spoiltPage(path: string, recall: () => unknown[]): Error {
  return Object.assign(new Error(`${path} has a damaged page`), { recall });
}

/** All of a task that is the same throughout a page, apart from when its notice was raised. */
export type Outline = Omit<
  Task,
  "id" | "subject" | "body" | "files" | "key" | "origin" | "createdAt" | "updatedAt" | "attempts" | "after" | "unmet"
>;

/** Fewer than this are parsed in less time than it takes to keep them apart. */
const MIN_PAGE = 20;
const MAX_PAGE = 200;
/** A list shows the oldest, and a claim takes one of them, so that page is the one that is parsed most. */
const MAX_FIRST_PAGE = 50;
/** The newest tasks are the next to be claimed, and each change to one would have every command parse its page. */
const NEVER_PAGED = 4;

/**
 * The tasks on the board. A long queue is mostly tasks that differ only in their words, and parsing them would be most
 * of a command's time. So they stay in their pages, and one of each page answers for the rest, until they are needed.
 */
export class TaskTable {
  readonly #loaded: Map<string, Task>;
  #pages: Page[];
  /** The ids that have left the table while it had pages. */
  readonly #deleted = new Set<string>();
  /** The loaded tasks, by each id in their `after`. Made on first use. */
  #followers: Map<string, Set<Task>> | undefined;

  constructor(loaded = new Map<string, Task>(), pages: Page[] = []) {
    this.#loaded = loaded;
    this.#pages = pages;
  }

  get(id: string): Task | undefined {
    const spans = (page: Page) => Number(firstOf(page).id) <= Number(id) && Number(id) <= Number(lastOf(page).id);
    if (!this.#loaded.has(id)) this.#load((page) => spans(page) && page.mentions(`"id":${JSON.stringify(id)}`));
    return this.#loaded.get(id);
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }

  set(id: string, task: Task): void {
    this.#unlink(this.get(id));
    this.#loaded.set(id, task);
    this.#link(task);
  }

  delete(id: string): void {
    this.#unlink(this.get(id));
    this.#loaded.delete(id);
    if (this.#pages.length > 0) this.#deleted.add(id);
  }

  values(): Task[] {
    return this.where(() => true).sort((a, b) => Number(a.id) - Number(b.id));
  }

  /** In no order. The newest of a page is tested for it, so the test may ask for notices after a point, not before. */
  where(test: (task: Outline) => boolean): Task[] {
    this.#load((page) => test(lastOf(page)));
    const found: Task[] = [];
    this.#loaded.forEach((task) => void (test(task) && found.push(task)));
    return found;
  }

  withKey(key: string): Task[] {
    this.#load((page) => page.mentions(`"key":${JSON.stringify(key)}`));
    return Array.from(this.#loaded.values()).filter((task) => task.key === key);
  }

  /** The tasks that have this one in their `after`. */
  following(id: string): Task[] {
    this.#load((page) => firstOf(page).after !== undefined && page.mentions(JSON.stringify(id)));
    return this.#loadedFollowers(id);
  }

  /** As `following`, but it may leave out those for which that task is complete, and is quick enough for every `done`. */
  waitingFor(id: string): Task[] {
    // The end of `"taskId":"12"`. A search is as fast as its first letter is rare.
    this.#load((page) => firstOf(page).held !== undefined && page.mentions(`Id":${JSON.stringify(id)}`));
    return this.#loadedFollowers(id);
  }

  /** For counting, and for finding the oldest: each task with how many it stands for. */
  tally(): Map<Task, number> {
    // This meets any damage in the first tasks, and loads nothing otherwise.
    this.#load((page) => firstOf(page) === undefined);
    const tally = new Map<Task, number>();
    this.#loaded.forEach((task) => void tally.set(task, 1));
    for (const page of this.#pages) tally.set(firstOf(page), page.count);
    return tally;
  }

  /** The same tasks without their numbers, which is quicker. */
  standIns(): Task[] {
    this.#load((page) => firstOf(page) === undefined);
    return Array.from(this.#loaded.values()).concat(this.#pages.map(firstOf));
  }

  #load(isWanted: (page: Page) => boolean): void {
    try {
      const wanted = this.#pages.filter(isWanted);
      if (wanted.length === 0) return;
      this.#add(wanted.flatMap((page) => page.read() as Task[]));
      this.#pages = this.#pages.filter((page) => !wanted.includes(page));
    } catch (error) {
      const { recall } = error as { recall?: () => Task[] };
      if (!recall) throw error;
      this.#add(recall().filter(({ id }) => !this.#loaded.has(id) && !this.#deleted.has(id)));
      this.#pages = [];
    }
  }

  #add(tasks: Task[]): void {
    for (const task of tasks) {
      this.#loaded.set(task.id, task);
      this.#link(task);
    }
  }

  #loadedFollowers(id: string): Task[] {
    if (!this.#followers) {
      this.#followers = new Map();
      this.#loaded.forEach((task) => void this.#link(task));
    }
    return [...(this.#followers.get(id) ?? [])];
  }

  #link(task: Task): void {
    if (!this.#followers) return;
    for (const id of task.after ?? []) this.#followers.set(id, (this.#followers.get(id) ?? new Set<Task>()).add(task));
  }

  #unlink(task: Task | undefined): void {
    if (!task) return;
    for (const id of task.after ?? []) {
      const followers = this.#followers?.get(id);
      if (followers?.delete(task) && followers.size === 0) this.#followers?.delete(id);
    }
  }
}

const firstOf = (page: Page) => page.first() as Task;
const lastOf = (page: Page) => page.last() as Task;

/** Finds, among tasks in the order of their ids, those that nobody has touched and that the rules cannot tell apart. */
export function paginate(tasks: Task[]): Task[][] {
  const groups = new Map<string, Task[][]>();
  for (const task of tasks.slice(0, -NEVER_PAGED)) {
    if (task.status !== "pending" || task.thread || task.seenUnclaimedAt) continue;
    const likeness = likenessOf(task);
    const pages = groups.get(likeness) ?? [];
    groups.set(likeness, pages);
    const page = pages.at(-1) ?? [];
    const last = page.at(-1);
    // Tasks that were held back get their notices in any order, and the last of a page must have the newest.
    const hasRoom = page.length < (pages.length === 1 ? MAX_FIRST_PAGE : MAX_PAGE);
    if (last && hasRoom && raisedAt(last) <= raisedAt(task)) page.push(task);
    else pages.push([task]);
  }
  return [...groups.values()].flat().filter((page) => page.length >= MIN_PAGE);
}

function raisedAt({ notices }: Task): number {
  return notices.find(({ kind }) => kind === "task")?.seq ?? 0;
}

function likenessOf(task: Task): string {
  const { id, subject, body, files, key, origin, createdAt, updatedAt, attempts, notices, after, unmet, ...rest } =
    task;
  // A notice of any other kind came later than the task, and so may be out of order.
  const news = notices.map(({ seq, at, ...notice }) => (notice.kind === "task" ? notice : [seq, notice]));
  return JSON.stringify([rest, news, after !== undefined, unmet?.some(({ ended }) => ended)]);
}
