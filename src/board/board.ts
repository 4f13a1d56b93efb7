import type { Level, Task } from "./task.ts";
import { type Outline, type Page, TaskTable } from "./task-table.ts";

export interface Board {
  nextId: number;
  tasks: TaskTable;
  /** Archived tasks whose last news somebody has still to see. */
  unread: Map<string, Task>;
  agents: Map<string, Agent>;
  sessions: Map<string, Session>;
  projects: Map<string, Project>;
  /** The runs in progress. */
  runs: Map<string, Run>;
  /** How many launches each unfinished chain of woken agents has used. */
  chains: Map<string, number>;
}

export interface Agent {
  name: string;
  seenAt?: string;
  /** Its host reported a rate limit. */
  coolUntil?: string;
  /** How many of its unread items were pushed out of `unread`. */
  missed?: number;
}

/** What a hook or a command can tell about the session that it runs in. */
export interface SessionFacts {
  name: string;
  /** What first saw it. A hook takes over from the others. */
  via: "hook" | "cli" | "mcp" | "launch";
  host?: string;
  project?: string;
  /** Later ids that the host gave the same window. */
  aliases?: string[];
  pid?: number;
  /** The process table in which a hook saw `pid` alive. Only there does its absence mean anything. */
  pidSpace?: string;
  /** The other hosts whose markers it inherited, and so was started from. */
  within?: string[];
}

export interface Session extends SessionFacts {
  id: string;
  seenAt: string;
  ended?: true;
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
}

/** A headless launch. Its id is also the id of its session. */
export interface Run {
  id: string;
  agent: string;
  project: string;
  workTree: string;
  /** The level that its items asked for. The ceiling may have lowered the real one. */
  permissions: Level;
  chain: string;
  /** How many woken agents its work has passed through, itself included. */
  depth: number;
  items: NoticeRef[];
  /** The host's own id for the conversation, once known. */
  conversation?: string;
}

export interface NoticeRef {
  task: string;
  seq: number;
  to: string | null;
}

export function emptyBoard(): Board {
  return {
    nextId: 1,
    tasks: new TaskTable(),
    unread: new Map(),
    agents: new Map(),
    sessions: new Map(),
    projects: new Map(),
    runs: new Map(),
    chains: new Map(),
  };
}

/** The board as plain JSON. */
export function exportBoard(board: Board): Record<string, unknown> {
  return {
    nextId: board.nextId,
    agents: [...board.agents.values()],
    projects: [...board.projects.values()],
    sessions: [...board.sessions.values()],
    runs: [...board.runs.values()],
    chains: [...board.chains],
    tasks: board.tasks.values(),
    unread: [...board.unread.values()],
  };
}

/** The reverse of `exportBoard`. Throws when given anything else. */
export function importBoard(json: Record<string, unknown>, pages?: Page[]): Board {
  if (!Number.isSafeInteger(json.nextId) || !Array.isArray(json.chains)) throw new TypeError("not a board");
  return {
    nextId: json.nextId as number,
    tasks: new TaskTable(indexBy(json.tasks, "id"), pages),
    unread: indexBy(json.unread, "id"),
    agents: indexBy(json.agents, "name"),
    sessions: indexBy(json.sessions, "id"),
    projects: indexBy(json.projects, "name"),
    runs: indexBy(json.runs, "id"),
    chains: new Map(json.chains),
  };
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
export function tasksInPlay(board: Board, test: (task: Outline) => boolean): Task[] {
  return [...board.tasks.where(test), ...[...board.unread.values()].filter(test)];
}

export function taskInPlay(board: Board, id: string): Task | undefined {
  return board.tasks.get(id) ?? board.unread.get(id);
}
