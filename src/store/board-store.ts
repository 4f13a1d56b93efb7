import type { LongText, Text } from "../base/text.ts";
import { evolve } from "../board/evolve.ts";
import { audienceOf, listeners, stirsOutbox } from "../board/inbox/audience.ts";
import { type Board, emptyBoard, exportBoard, importBoard, taskInPlay } from "../board/model/board.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { type Carrier, isPost } from "../board/model/post.ts";
import type { Run } from "../board/model/run.ts";
import type { Task } from "../board/model/task.ts";
import type { Section } from "../board/model/task-table.ts";
import type { BoardView } from "../board/model/view.ts";
import { LABELS } from "../board/paging/labels.ts";
import { unpackOnUse } from "../board/paging/packed-ids.ts";
import { paginate } from "../board/paging/paginate.ts";
import { renameOldFields } from "../board/stored/format-1.ts";
import { countArchived } from "../board/tasks/archive-counts.ts";
import { arrivalOf, asSeenHere, restateAsSeenHere } from "../board/team/elsewhere.ts";
import { readCommit } from "./board-commits.ts";
import { type ArchiveRecord, type Commit, type Model, shardByHash } from "./journal/format.ts";
import { commitAt } from "./journal/history.ts";
import { originRecords } from "./origin-shards.ts";
import { postShard } from "./post-shards.ts";
import { keptRecord, runRecord } from "./run-shards.ts";
import { raiseFlags, setOutboxDue } from "./sessions/flags.ts";
import { readPresence } from "./sessions/presence-files.ts";
import { Store } from "./store.ts";

/** The one place where the store meets the board's rules. */
export type BoardStore = Store<Board, BoardEvent>;

const TASKS_A_SHARD = 200;
const KEY_SHARDS = 256;

export const BOARD_MODEL: Model<Board, BoardEvent> = {
  empty: emptyBoard,
  readCommit,
  export: exportBoard,
  import(json, stored = []) {
    const sections = stored as Section[];
    for (const { label } of sections) unpackOnUse(label);
    const board = importBoard(json, sections);
    if (json.labels !== LABELS) board.tasks.values();
    return board;
  },
  upgrade({ tasks, unread, records }, shard) {
    const archived =
      shard?.startsWith("tasks-") && Array.isArray(records) ? records.map((record) => record?.value) : [];
    for (const task of [tasks, unread, archived].flat()) renameOldFields(task);
  },
  pagedField: "tasks",
  paginate(board) {
    const { unpaged, sections } = paginate(board.tasks);
    return { json: { ...exportBoard(board, unpaged), ...(sections.length > 0 && { labels: LABELS }) }, sections };
  },
  apply(board, { events, actor, at, seq, asOf, elsewhere, recovery, rescued }, offset) {
    const machine = elsewhere?.machine;
    const heardAt = elsewhere ? arrivalOf(at, elsewhere.at) : at;
    if (recovery && machine) restateAsSeenHere(board, machine);
    if (recovery) recountArchive(board, rescued);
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
    const isSend =
      sent && !sent.origin && !events.some(({ type }) => type === "run.started" || type === "workflow.started");
    if (!isSend) return { events, advice: "Once the team answers, check `agentbridge activity` before you repeat it." };
    const key = sent.key ?? fresh;
    return {
      events: events.map((event) => (event === sent ? { ...sent, key } : event)),
      advice: `Repeat it with --key ${sent.key ? "as before" : key}, which cannot make a second task.`,
    };
  },
  // Only the first commit of an import ends otherwise.
  isOfSeries: (events) => events.at(-1)?.type === "task.imported" || events.at(-1)?.type === "post.imported",
  mark: (board) => board.nextId,
  // Without a mark, which a journal written by hand may lack, each lost commit is taken to have used one id.
  skipIds(board, lostCommits, highestMark) {
    board.nextId = Math.max(board.nextId + lostCommits, highestMark);
  },
};

/** Damage may have taken some of the archive, and format 1 kept no counts. */
function recountArchive(board: Board, rescued: ArchiveRecord[] = []): void {
  board.archived = [];
  for (const { shelf, key, value } of rescued)
    if (shelf.startsWith("tasks-") && !board.tasks.has(key)) countArchived(board.archived, value as Task, 1);
}

export function openStore(folder: string, warn: (message: string) => void, remoteSettings?: string): BoardStore {
  return new Store(folder, BOARD_MODEL, warn, remoteSettings);
}

export function boardViewOf(store: BoardStore): BoardView {
  return { board: store.state, now: Date.now(), presence: readPresence(store.folder), isShared: store.isShared };
}

export async function findTask(store: BoardStore, id: string): Promise<Task | undefined> {
  return taskInPlay(store.state, id) ?? ((await store.shard(taskShard(id))).get(id) as Task | undefined);
}

/** For looking up many ids at once: each file of the archive is read only once. */
export function taskFinder(store: BoardStore): (id: string) => Promise<Task | undefined> {
  const shards = new Map<string, Map<string, unknown>>();
  return async (id) => {
    const task = taskInPlay(store.state, id);
    if (task) return task;
    const name = taskShard(id);
    if (!shards.has(name)) shards.set(name, await store.shard(name));
    return shards.get(name)?.get(id) as Task | undefined;
  };
}

type KeyScope = Pick<Task, "from" | "project" | "key">;

/** A key belongs to its sender and project, so that two agents who think of the same word do not lose a task. */
export async function findTaskByKey(store: BoardStore, scope: KeyScope): Promise<Task | undefined> {
  for (const task of store.state.tasks.withKey(scope.key ?? "")) {
    if (task.from === scope.from && task.project === scope.project) return task;
  }
  const { shelf: shard, key } = keyAddress(scope);
  const id = (await store.shard(shard)).get(key);
  return typeof id === "string" ? findTask(store, id) : undefined;
}

export async function archivedTasks(store: BoardStore): Promise<Task[]> {
  const tasks: Task[] = [];
  for (const shard of store.shards.filter((name) => name.startsWith("tasks-"))) {
    for (const [id, task] of await store.shard(shard)) if (!store.state.tasks.has(id)) tasks.push(task as Task);
  }
  return tasks;
}

/** An import puts many texts into one commit, and they are mostly asked for one after another. */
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
  if (isPost(task)) return [{ shelf: postShard(task.id), key: task.id, value: task }];
  const record = { shelf: taskShard(task.id), key: task.id, value: task };
  return task.key === undefined ? [record] : [record, { ...keyAddress(task), value: task.id }];
}

function taskShard(id: string): string {
  return `tasks-${Math.floor(Number(id) / TASKS_A_SHARD)}`;
}

function keyAddress({ from, project, key }: KeyScope): { shelf: string; key: string } {
  const scoped = JSON.stringify([from, project, key]);
  return { shelf: shardByHash("keys", KEY_SHARDS, scoped), key: scoped };
}
