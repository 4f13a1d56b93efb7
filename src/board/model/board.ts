import type { Machine } from "./machines.ts";
import type { ContextSize, QuotaReading } from "./meters.ts";
import type { Post } from "./post.ts";
import type { Reading } from "./readings.ts";
import type { Reservation } from "./reservations.ts";
import type { Round } from "./rounds.ts";
import type { Run } from "./run.ts";
import type { Task } from "./task.ts";
import { type Outline, type Section, type Summary, TaskTable } from "./task-table.ts";
import type { Workflow } from "./workflow.ts";

export interface Board {
  nextId: number;
  tasks: TaskTable;
  /** Archived tasks whose last news somebody has still to see. */
  unread: Map<string, Task>;
  /** How many tasks the archive holds, so that no count has to read it. */
  archived: ArchiveCount[];
  agents: Map<string, Agent>;
  sessions: Map<string, Session>;
  projects: Map<string, Project>;
  /** Empty unless the board is shared, or has been. */
  machines: Map<string, Machine>;
  /** The runs in progress. */
  runs: Map<string, Run>;
  /** The workflows in progress. */
  workflows: Map<string, Workflow>;
  /** How many launches each unfinished chain of woken agents has used. */
  chains: Map<string, number>;
  /** The posts that still stand, and the latest of the others. Oldest first. */
  posts: Map<string, Post>;
  /** The last `reset` of each project, oldest first. */
  rounds: Round[];
  /** By project, where "" is outside any: who advised last, and who coordinates. */
  advisors: Map<string, string>;
  coordinators: Map<string, string>;
  reservations: Reservation[];
  readings: Reading[];
}

/** Archived tasks that have one status, and show in the same projects. `from` is empty unless `sentFrom` is set. */
export interface ArchiveCount extends Pick<Task, "status" | "project" | "sentFrom" | "from"> {
  count: number;
}

export interface Agent {
  name: string;
  seenAt?: string;
  /** When it last changed something from another machine, outside any session. */
  calledAt?: string;
  /** When it last wrote guidance or read checkpoints as an advisor, to within minutes. */
  advisedAt?: string;
  /** Its host reported a rate limit. */
  coolUntil?: string;
  cooledAt?: string;
  /** The context windows of the models that its runs have asked for. No model stands for its usual one. */
  windows?: { model?: string; tokens: number }[];
  quota?: QuotaReading[];
  /** How many of its unread items were pushed out of `unread`. */
  missed?: number;
  skills?: string[];
  strengths?: string;
}

/** What a hook or a command can tell about the session that it runs in. */
export interface SessionFacts {
  name: string;
  /** What first saw it. A hook takes over from the others. */
  via: "hook" | "cli" | "mcp" | "http" | "launch";
  host?: string;
  project?: string;
  /** Its checkout, unless that is the project's main one. */
  workTree?: string;
  /** Nobody has given this window a name of its own. */
  hasHostsName?: true;
  /** Later ids that the host gave the same window. */
  aliases?: string[];
  pid?: number;
  /** In the place of `pid`, the server that runs its turns. A turn ends with that, and the window may live on. */
  serverPid?: number;
  /** The process table in which a hook saw either alive. Only there does its absence mean anything. */
  pidSpace?: string;
  /** The other hosts whose markers it inherited, and so was started from. */
  within?: string[];
  /** Set if it is on another. */
  machine?: string;
}

export interface Session extends SessionFacts {
  id: string;
  seenAt: string;
  ended?: true;
  context?: ContextSize;
  /** When its host last asked its person for a permission. */
  promptedAt?: string;
  /** It has been asked for checkpoints. */
  hasAdvisor?: true;
  /** It chose its name with `join`. */
  joined?: true;
  /** The last time that its host's wake channel was used. */
  woken?: { at: string; failed?: true };
  /** For each project it has been in, the last commit that its hooks have covered. Absent while its context is new. */
  toldUpTo?: { project: string | null; seq: number }[];
}

export interface Project {
  name: string;
  root: string;
  /** Its git remote, by which other machines know their own checkouts. */
  remote?: string;
  /** What its repository is known by on this machine, wherever that lies. A plain folder has none. */
  mark?: string;
  /** Where it has been before, which its linked worktrees may still point to. */
  formerRoots?: string[];
  /** Set if only other machines have it. `root` is then on this one of them. */
  machine?: string;
}

export interface NoticeRef {
  /** The id of a task or of a post. */
  task: string;
  seq: number;
  to: string | null;
}

export function emptyBoard(): Board {
  return {
    nextId: 1,
    tasks: new TaskTable(),
    unread: new Map(),
    archived: [],
    agents: new Map(),
    sessions: new Map(),
    projects: new Map(),
    machines: new Map(),
    runs: new Map(),
    workflows: new Map(),
    chains: new Map(),
    posts: new Map(),
    rounds: [],
    advisors: new Map(),
    coordinators: new Map(),
    reservations: [],
    readings: [],
  };
}

/** The board as plain JSON. */
export function exportBoard(board: Board, tasks = board.tasks.values()): Record<string, unknown> {
  return {
    nextId: board.nextId,
    agents: [...board.agents.values()],
    projects: [...board.projects.values()],
    machines: [...board.machines.values()],
    sessions: [...board.sessions.values()],
    runs: [...board.runs.values()],
    workflows: [...board.workflows.values()],
    chains: [...board.chains],
    archived: board.archived,
    rounds: board.rounds,
    advisors: [...board.advisors],
    coordinators: [...board.coordinators],
    reservations: board.reservations,
    readings: board.readings,
    posts: [...board.posts.values()],
    unread: [...board.unread.values()],
    tasks,
  };
}

/** The reverse of `exportBoard`. Throws when given anything else. */
export function importBoard(json: Record<string, unknown>, sections?: Section[]): Board {
  if (!Number.isSafeInteger(json.nextId) || !Array.isArray(json.chains)) throw new TypeError("not a board");
  return {
    nextId: json.nextId as number,
    tasks: new TaskTable(indexBy(json.tasks, "id"), sections),
    unread: indexBy(json.unread, "id"),
    archived: listIn(json.archived),
    agents: indexBy(json.agents, "name"),
    sessions: indexBy(json.sessions, "id"),
    projects: indexBy(json.projects, "name"),
    machines: indexBy(json.machines ?? [], "name"),
    runs: indexBy(json.runs, "id"),
    workflows: indexBy(json.workflows ?? [], "id"),
    chains: new Map(listIn(json.chains)),
    posts: indexBy(json.posts ?? [], "id"),
    rounds: listIn(json.rounds),
    advisors: new Map(listIn(json.advisors)),
    coordinators: new Map(listIn(json.coordinators)),
    reservations: listIn(json.reservations),
    readings: listIn(json.readings),
  };
}

function listIn<T>(value: unknown = []): T[] {
  if (!Array.isArray(value) || value.includes(null)) throw new TypeError("not a board");
  return value;
}

function indexBy<T>(list: unknown, field: keyof T): Map<string, T> {
  const index = new Map<string, T>();
  for (const item of list as T[]) {
    const key = item[field];
    if (typeof key !== "string") throw new TypeError("not a board");
    index.set(key, item);
  }
  return index;
}

/** Looks among all the tasks that may have notices. */
export function tasksInPlay(
  board: Board,
  test: (task: Outline) => boolean,
  within?: (summary: Summary) => boolean,
): Task[] {
  return [...board.tasks.where(test, within), ...[...board.unread.values()].filter(test)];
}

export function taskInPlay(board: Board, id: string): Task | undefined {
  return board.tasks.get(id) ?? board.unread.get(id);
}
