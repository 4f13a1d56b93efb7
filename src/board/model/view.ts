import { lookUp } from "../../base/look-up.ts";
import type { Board } from "./board.ts";
import type { BoardEvent } from "./events.ts";
import type { Presence } from "./presence.ts";
import type { Run } from "./run.ts";
import type { Actor, Level, Notice, Task } from "./task.ts";

/** All that a rule may know about the world. */
export interface BoardView {
  board: Board;
  now: number;
  presence: Presence;
  /** Other machines have the board too. */
  isShared?: boolean;
}

/** The world as one caller sees it. */
export interface CallerView extends BoardView {
  actor: Actor;
  /** The caller's project. Null is outside any, from where everything shows. */
  project: string | null;
}

export interface Decision {
  events: BoardEvent[];
}

/** Where a task or a post belongs. */
export type Placed = Pick<Task, "project" | "sentFrom" | "from">;

export function isVisible(task: Placed, { project, actor }: CallerView): boolean {
  if (project === null || task.project === null || task.project === project) return true;
  return task.sentFrom === project && task.from === actor.name;
}

/** What a command about this item needs at its end, to find it from where the caller is. */
export function projectFlag(item: Placed | undefined, view: CallerView): string {
  return !item || isVisible(item, view) ? "" : ` --project ${item.project}`;
}

/** The headless run that the caller is, if it is one. */
export function ownRun({ board, actor }: CallerView): Run | undefined {
  return lookUp(board.runs, actor.session);
}

/** Work is done at the level that its sender chose. Reviewing and answering only need to read. */
export function levelFor(task: Task, kind: Notice["kind"]): Level {
  return kind === "question" || kind === "review" ? "read-only" : task.permissions;
}

export function workTreeOf(task: Pick<Task, "workTree" | "project">, board: Board): string | undefined {
  return task.workTree ?? lookUp(board.projects, task.project)?.root;
}

/** A woken run takes only work that is meant for its folder and its level. Other work waits for a run of its own. */
export function suitsRun(task: Task, run: Run | undefined, board: Board): boolean {
  if (!run || run.job) return !run;
  return task.permissions === run.permissions && (workTreeOf(task, board) ?? run.workTree) === run.workTree;
}
