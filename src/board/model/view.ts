import { lookUp } from "../../base/look-up.ts";
import { HUMAN } from "../../base/names.ts";
import type { Board } from "./board.ts";
import type { BoardEvent } from "./events.ts";
import { getsWorktree } from "./landing.ts";
import type { Presence } from "./presence.ts";
import { isRunId, type Run } from "./run.ts";
import { needsRun } from "./run-options.ts";
import { type Actor, handsOverWork, type Level, type Notice, type Task } from "./task.ts";
import type { Outline } from "./task-table.ts";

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

/** The option that a command about this item needs, to find it from where the caller is. */
export function projectOption(item: Placed | undefined, view: CallerView): { project?: string } {
  return !item || isVisible(item, view) ? {} : { project: item.project ?? undefined };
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

/**
 * Whether work is offered to a run or, without one, to an open session. A woken run takes only what is meant for its
 * folder, its level and its options. Other work waits for a run of its own.
 */
export function suitsRun(task: Outline, run: Run | undefined, board: Board): boolean {
  if (!run) return !isKeptForRun(task);
  if (run.job || task.permissions !== run.permissions) return false;
  if (run.options || isKeptForRun(task) || getsWorktree(task)) return run.items.some((item) => item.task === task.id);
  return (workTreeOf(task, board) ?? run.workTree) === run.workTree;
}

/** Whether its work is kept from open sessions, which have their own model and folder. One that has claimed it keeps it. */
export function isKeptForRun(task: Outline): boolean {
  const { options, lastAsk, runWorktree, isPassedOn, to, holder, notices } = task;
  if (!wantsRun(task) || to === null || to === HUMAN || (holder && !isRunId(holder.session))) return false;
  const call = notices.find(({ kind }) => handsOverWork(kind));
  if (call?.hold?.reason === "unavailable" && !call.hold.machine) return false;
  if (isPassedOn || runWorktree !== undefined) return true;
  return needsRun(options, to) || (lastAsk !== undefined && call?.wake === true);
}

/** True of every task that is kept for a run, or was until none could start. */
export function wantsRun({ options, lastAsk, runWorktree, isPassedOn }: Outline): boolean {
  return Boolean(options || lastAsk || runWorktree || isPassedOn);
}
