import type { Landing } from "./landing.ts";
import { type Holder, isOpen, type Notice, type Task } from "./task.ts";

/** A task's words, times and history. They differ from task to task, so a rule that needs one has to read the task. */
export const PARTICULARS = [
  ...["id", "subject", "body", "files", "key", "origin", "createdAt", "updatedAt", "after", "unmet"],
  ...["attempts", "thread", "result", "changedFiles", "code", "conversation", "lastRead", "spent", "deniedCalls"],
  ...["fromSession", "seenUnclaimedAt", "abandoned", "sentTo"],
] as const;

/** Its `seq` is the newest in the page, so a test may ask for notices after a point, and not before. */
export type NoticeOutline = Omit<Notice, "at" | "entry">;

/** All of a task that is the same throughout a page. A task is its own outline. */
export interface Outline
  extends Omit<Task, (typeof PARTICULARS)[number] | "notices" | "holder" | "landing" | "reported"> {
  /** Only a task has one. */
  id?: string;
  notices: NoticeOutline[];
  holder?: Omit<Holder, "since">;
  landing?: Pick<Landing, "due" | "driver" | "behind" | "hold" | "mending" | "isUnlanded"> & {
    stint?: { folder: string };
    landed?: object;
  };
  reported?: Partial<Record<keyof NonNullable<Task["reported"]>, unknown>>;
}

/** All of a task that is the same throughout a section. `from` is empty unless `sentFrom` is set. */
export interface Summary extends Pick<Outline, "status" | "project" | "sentFrom" | "from"> {
  isHeld?: true;
  /** Whose inbox it may be in. Null is anyone's. */
  names: (string | null)[];
  /** The courier may have something to do for it. */
  isWatched?: true;
  /** It has news for the person that their desktop has not shown. */
  isUnannounced?: true;
  /** The checkout in which it is being worked on. */
  workedIn?: string;
  /** It has been taken from somebody. */
  hasDisplaced?: true;
  isSeenByRun?: true;
  /** Of one that is being worked on. `patience` is how long that holder may be silent before anything is due. */
  worker?: Omit<Holder, "since"> & { patience: number };
}

/** What is known of some stored tasks without reading them. */
export interface Contents {
  /** Lowest first. */
  ids: number[];
  /** The tasks that they come after. */
  after?: number[];
  /** The first and the last of the times at which one needs a look by housekeeping. */
  lookAt?: [first: number, last: number];
  /** How a large section stores its ids: in one text, with `width` digits for each. Using `ids` then takes time. */
  packed?: { width: number; last: number; ids: string; after?: string };
}

export const PACKED_RADIX = 36;

export interface Page {
  label: Contents & { outline: Outline; keys?: string[] };
  read(): Task[];
  /** The JSON of each task, if it is at hand. */
  lines?: string[];
}

export interface Section {
  label: Contents & Summary & { hasKeys?: true };
  pages(): Page[];
}

/** A section whose list of pages has been read, with those of them that are still unread. */
export interface OpenSection {
  section: Section;
  pages: Page[];
}

/** Tasks that the rules cannot tell apart without reading them. */
export interface Batch {
  task: Outline;
  /** Lowest first. */
  ids: number[];
}

/** What a page or a section throws once it finds itself damaged. `recall` gives all the tasks that its file was written with. */
export function spoiltPage(path: string, recall: () => unknown[]): Error {
  return Object.assign(new Error(`${path} has a damaged page`), { recall });
}

const everywhere = () => true;

function holds(contents: Contents, id: number): boolean {
  const { packed } = contents;
  if (!packed) return contents.ids.includes(id);
  const { width, last, ids } = packed;
  for (let low = 0, high = id <= last ? ids.length / width : 0; low < high; ) {
    const middle = (low + high) >> 1;
    const found = Number.parseInt(ids.slice(middle * width, (middle + 1) * width), PACKED_RADIX);
    if (found === id) return true;
    if (found < id) low = middle + 1;
    else high = middle;
  }
  return false;
}

export function countOf(contents: Contents): number {
  const { packed } = contents;
  return packed ? packed.ids.length / packed.width : contents.ids.length;
}

/**
 * The tasks on the board. Parsing them all would be most of a command's time, so on a large board they stay on disk until
 * they are needed. Tasks with one outline share a page, and pages with one summary a section. `within` spares the
 * sections that cannot hold what is asked for.
 */
export class TaskTable {
  readonly #loaded: Map<string, Task>;
  #closed: Section[];
  #open: OpenSection[] = [];
  /** The ids that have left the table while it had pages. */
  readonly #deleted = new Set<string>();
  /** The loaded tasks, by each id in their `after`. Made on first use. */
  #followers: Map<string, Set<Task>> | undefined;

  constructor(loaded = new Map<string, Task>(), sections: Section[] = []) {
    this.#loaded = loaded;
    this.#closed = sections;
  }

  get(id: string): Task | undefined {
    if (!this.#loaded.has(id)) {
      const number = Number(id);
      const hasIt = (contents: Contents) => holds(contents, number);
      this.load(hasIt, hasIt);
    }
    return this.#loaded.get(id);
  }

  /** It reads no page. */
  statusOf(id: string): Task["status"] | undefined {
    const number = Number(id);
    let status = this.#loaded.get(id)?.status;
    this.eachUnread((summary, contents) => {
      if (holds(contents, number)) status ??= summary.status;
    });
    return status;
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
    if (this.#closed.length + this.#open.length > 0) this.#deleted.add(id);
  }

  values(): Task[] {
    return this.where(everywhere).sort((a, b) => Number(a.id) - Number(b.id));
  }

  /** In no order. */
  where(test: (task: Outline) => boolean, within: (summary: Summary) => boolean = everywhere): Task[] {
    this.load(within, ({ outline }) => test(outline));
    return this.loaded().filter((task) => test(task));
  }

  withKey(key: string): Task[] {
    this.load(
      ({ hasKeys }) => hasKeys === true,
      ({ keys }) => keys?.includes(key) === true,
    );
    return this.loaded().filter((task) => task.key === key);
  }

  /** The tasks that have this one in their `after`. */
  following(id: string): Task[] {
    const follows = ({ after }: Contents) => after?.includes(Number(id)) === true;
    this.load(follows, follows);
    if (!this.#followers) {
      this.#followers = new Map();
      for (const task of this.#loaded.values()) this.#link(task);
    }
    return [...(this.#followers.get(id) ?? [])];
  }

  /** For counting, and for choosing which to read. It may hold tasks from outside `within`. */
  batches(within: (summary: Summary) => boolean = everywhere): Batch[] {
    this.load(within, () => false);
    const batches = this.loaded().map(batchOf);
    for (const { section, pages } of this.#open) {
      if (within(section.label)) for (const { label } of pages) batches.push({ task: label.outline, ids: label.ids });
    }
    return batches;
  }

  /** The tasks that have been read. */
  loaded(): Task[] {
    return Array.from(this.#loaded.values());
  }

  /** Goes through all the others, by their sections or their pages. */
  eachUnread(visit: (summary: Summary, contents: Contents) => void): void {
    for (const { label } of this.#closed) visit(label, label);
    for (const { section, pages } of this.#open) for (const { label } of pages) visit(section.label, label);
  }

  /** What a writer copies or lays out anew, beside the loaded tasks. */
  get stored(): { closed: Section[]; open: OpenSection[] } {
    return { closed: this.#closed, open: this.#open };
  }

  /** Reads the wanted pages of the wanted sections. */
  load(within: (label: Section["label"]) => boolean, isWanted: (label: Page["label"], of: Summary) => boolean): void {
    try {
      const opened = this.#closed.filter(({ label }) => within(label));
      for (const section of opened) this.#open.push({ section, pages: section.pages() });
      if (opened.length > 0) this.#closed = this.#closed.filter((section) => !opened.includes(section));
      for (const open of this.#open) {
        const { label } = open.section;
        const wanted = within(label) ? open.pages.filter((page) => isWanted(page.label, label)) : [];
        if (wanted.length === 0) continue;
        for (const page of wanted) this.#add(page.read());
        open.pages = open.pages.filter((page) => !wanted.includes(page));
      }
    } catch (error) {
      const { recall } = error as { recall?: () => Task[] };
      if (!recall) throw error;
      this.#add(recall().filter(({ id }) => !this.#loaded.has(id) && !this.#deleted.has(id)));
      [this.#closed, this.#open] = [[], []];
    }
  }

  #add(tasks: Task[]): void {
    for (const task of tasks) {
      this.#loaded.set(task.id, task);
      this.#link(task);
    }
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

export function batchOf(task: Task): Batch {
  return { task, ids: [Number(task.id)] };
}

/** The first ids of these batches: by rank, and then the oldest. */
export function firstIds(batches: { rank: number; ids: number[] }[], limit: number): string[] {
  const byRank: number[][] = [];
  for (const { rank, ids } of limit > 0 ? batches : []) {
    byRank[rank] ??= [];
    byRank[rank].push(...ids.slice(0, limit));
  }
  const first: string[] = [];
  for (const ids of byRank) {
    if (!ids || first.length >= limit) continue;
    for (const id of new Float64Array(ids).sort().subarray(0, limit - first.length)) first.push(String(id));
  }
  return first;
}

export const isWatched = ({ isWatched }: Summary) => isWatched === true;
export const isWorkedOn = ({ status }: Summary) => status === "working";
export const isOver = (summary: Summary) => !isOpen(summary);
