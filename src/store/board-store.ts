import { audienceOf, listeners, stirsOutbox } from "../board/audience.ts";
import { type Board, emptyBoard, exportBoard, importBoard, taskInPlay } from "../board/board.ts";
import { arrivalOf, asSeenHere, restateAsSeenHere } from "../board/elsewhere.ts";
import type { BoardEvent } from "../board/events.ts";
import { evolve } from "../board/evolve.ts";
import { type Carrier, isPost } from "../board/post.ts";
import type { Run } from "../board/run.ts";
import type { World } from "../board/situation.ts";
import type { Task } from "../board/task.ts";
import { paginate } from "../board/task-table.ts";
import type { LongText, Text } from "../board/text.ts";
import { readCommit } from "./board-commits.ts";
import { raiseFlags, setOutboxDue } from "./flags.ts";
import { type ArchiveRecord, type Commit, type Model, shelfByHash } from "./format.ts";
import { commitAt } from "./history.ts";
import { originRecords } from "./origin-shelves.ts";
import { postShelf } from "./post-shelves.ts";
import { readPresence } from "./presence-files.ts";
import { keptRecord, runRecord } from "./run-shelves.ts";
import { Store } from "./store.ts";

/** The one place where the store meets the board's rules. */
export type BoardStore = Store<Board, BoardEvent>;

const TASKS_A_SHELF = 200;
const KEY_SHELVES = 256;

export const BOARD_MODEL: Model<Board, BoardEvent> = {
  empty: emptyBoard,
  readCommit,
  export: exportBoard,
  import: importBoard,
  paginate: ({ tasks }) => ({ field: "tasks", pages: paginate(tasks as Task[]) }),
  apply(board, { events, actor, at, seq, asOf, elsewhere, recovery }, offset) {
    const machine = elsewhere?.machine;
    const heardAt = elsewhere ? arrivalOf(at, elsewhere.at) : at;
    if (recovery && machine) restateAsSeenHere(board, machine);
    return events.flatMap((stored, index) => {
      const event = machine ? asSeenHere(stored, machine) : stored;
      if (!event) return [];
      const archived = evolve(board, event, { actor, at, heardAt, seq, asOf, machine, offset, event: index });
      if (event.type === "run.kept") return [keptRecord(event.run, event.isKept)];
      const records = archived ? recordsOf(archived) : [];
      return event.type === "task.imported" ? [...records, ...originRecords(event.record)] : records;
    });
  },
  announce({ events, recovery }, board, folder) {
    const open = listeners(board);
    if (open.length === 0) return;
    raiseFlags(folder, recovery ? open : audienceOf(events, board));
    if (events.some(stirsOutbox)) setOutboxDue(folder, 0);
  },
  repeatable(events, fresh) {
    const sent = events.find((event) => event.type === "task.sent");
    const isSend = sent && !events.some(({ type }) => type === "run.started" || type === "workflow.started");
    if (!isSend) return { events, advice: "Once the team answers, check `agentbridge activity` before you repeat it." };
    const key = sent.key ?? fresh;
    return {
      events: events.map((event) => (event === sent ? { ...sent, key } : event)),
      advice: `Repeat it with --key ${sent.key ? "as before" : key}, which cannot make a second task.`,
    };
  },
  mark: (board) => board.nextId,
  // Without a mark, which a journal written by hand may lack, each lost commit is taken to have used one id.
  skipIds(board, lostCommits, highestMark) {
    board.nextId = Math.max(board.nextId + lostCommits, highestMark);
  },
};

export function openStore(folder: string, warn: (message: string) => void, remoteSettings?: string): BoardStore {
  return new Store(folder, BOARD_MODEL, warn, remoteSettings);
}

export function worldOf(store: BoardStore): World {
  return { board: store.state, now: Date.now(), presence: readPresence(store.folder), isShared: store.isShared };
}

export async function findTask(store: BoardStore, id: string): Promise<Task | undefined> {
  return taskInPlay(store.state, id) ?? ((await store.shelf(taskShelf(id))).get(id) as Task | undefined);
}

/** For looking up many ids at once: each file of the archive is read only once. */
export function taskFinder(store: BoardStore): (id: string) => Promise<Task | undefined> {
  const shelves = new Map<string, Map<string, unknown>>();
  return async (id) => {
    const task = taskInPlay(store.state, id);
    if (task) return task;
    const name = taskShelf(id);
    if (!shelves.has(name)) shelves.set(name, await store.shelf(name));
    return shelves.get(name)?.get(id) as Task | undefined;
  };
}

type KeyScope = Pick<Task, "from" | "project" | "key">;

/** A key belongs to its sender and project, so that two agents who think of the same word do not lose a task. */
export async function findTaskByKey(store: BoardStore, scope: KeyScope): Promise<Task | undefined> {
  for (const task of store.state.tasks.withKey(scope.key ?? "")) {
    if (task.from === scope.from && task.project === scope.project) return task;
  }
  const { shelf, key } = keyAddress(scope);
  const id = (await store.shelf(shelf)).get(key);
  return typeof id === "string" ? findTask(store, id) : undefined;
}

export async function archivedTasks(store: BoardStore): Promise<Task[]> {
  const tasks: Task[] = [];
  for (const shelf of store.shelves.filter((name) => name.startsWith("tasks-"))) {
    for (const [id, task] of await store.shelf(shelf)) if (!store.state.tasks.has(id)) tasks.push(task as Task);
  }
  return tasks;
}

/** An import puts hundreds of texts into one commit, and they are mostly asked for one after another. */
let lastRead: { store: BoardStore; head: string | null; commit?: Commit<BoardEvent> } | undefined;

export async function wholeText(store: BoardStore, text: Text): Promise<string> {
  if (typeof text === "string") return text;
  const head = store.position.id;
  const isAtHand = lastRead?.store === store && lastRead.head === head && lastRead.commit?.seq === text.seq;
  const commit = isAtHand ? lastRead?.commit : await commitAt(store.journal, store.position, text);
  lastRead = { store, head, commit };
  const whole = commit && textIn(commit, text);
  return whole ?? `${text.start}\n[The rest of this text was in a part of the journal that is damaged.]`;
}

export function textIn({ events }: Commit<BoardEvent>, { event, path }: LongText): string | undefined {
  let inner: unknown = events[event];
  for (const key of Array.isArray(path) ? path : ["body"])
    inner = (inner as Record<string, unknown> | undefined)?.[key];
  return typeof inner === "string" ? inner : undefined;
}

function recordsOf(task: Carrier | Run): ArchiveRecord[] {
  if ("items" in task) return [runRecord(task)];
  if (isPost(task)) return [{ shelf: postShelf(task.id), key: task.id, value: task }];
  const record = { shelf: taskShelf(task.id), key: task.id, value: task };
  return task.key === undefined ? [record] : [record, { ...keyAddress(task), value: task.id }];
}

function taskShelf(id: string): string {
  return `tasks-${Math.floor(Number(id) / TASKS_A_SHELF)}`;
}

function keyAddress({ from, project, key }: KeyScope): { shelf: string; key: string } {
  const scoped = JSON.stringify([from, project, key]);
  return { shelf: shelfByHash("keys", KEY_SHELVES, scoped), key: scoped };
}
