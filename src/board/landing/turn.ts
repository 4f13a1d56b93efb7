// What a driver has to do next for a task's code, and whether it may do so now.

import type { Board } from "../model/board.ts";
import { folderOfWork, isOnItsWay, landsHere } from "../model/landing.ts";
import { type Run, tasksOfRun } from "../model/run.ts";
import { optionsOf } from "../model/run-options.ts";
import { byUrgency, isOpen, type Task } from "../model/task.ts";
import { isWatched, type Outline } from "../model/task-table.ts";
import { type BoardView, workTreeOf } from "../model/view.ts";
import { type Life, lifeOfLanding } from "../runs/liveness.ts";
import { isFar } from "../team/elsewhere.ts";

export type Phase = "record" | "check" | "land" | "undo" | "clear";

export interface Turn {
  task: Task;
  phase: Phase;
  /** Set if a driver has it, or had it when it died. */
  life?: Life;
}

/** Test suites that run side by side starve each other, and then fail for no fault of the code. */
const CHECKS_AT_ONCE = 4;

/** `isLifted` says whether what a task is held for has ended by itself. */
export function turns(view: BoardView, isLifted: (task: Task) => boolean): Turn[] {
  const { board } = view;
  const all = board.tasks.where(mayNeedDriver, isWatched).flatMap((task): Turn[] => {
    const life = lifeOfLanding(task, view);
    const { due, hold, behind } = task.landing ?? {};
    const isDue = life || (behind ? !isMending(board.tasks.get(behind)) : due || (hold && isLifted(task)));
    const phase = phaseOf(task, board);
    return isDue && (phase || life) ? [{ task, phase: phase ?? "record", life }] : [];
  });
  const isTaken = ({ life }: Turn) => life !== undefined && life.state !== "dead";
  const going = all.filter(isTaken);
  for (const turn of all.filter((one) => !isTaken(one)).sort(inOrder))
    if (mayStart(turn, going, board)) going.push(turn);
  return going;
}

export function mayNeedDriver({ landing }: Outline): boolean {
  return landing !== undefined && Boolean(landing.due || landing.driver || landing.behind || landing.hold?.folder);
}

/** Such a task is not archived, since a driver can see only to one that is on the board. */
export function needsDriver(task: Task, board: Board): boolean {
  const { driver, wants, due } = task.landing ?? {};
  return Boolean(driver || wants || (due && phaseOf(task, board)));
}

export function phaseOf(task: Task, board: Board): Phase | undefined {
  const { status, landing = {}, runWorktree } = task;
  const place = folderOfWork(task);
  const isHome = landsHere(task, board);
  const isWorkHere = place === undefined ? isHome : !isFar(place);
  if (landing.wants === "undo") return (landing.landed?.mode === "in-place" ? isWorkHere : isHome) ? "undo" : undefined;
  if (landing.isWriting) return "land";
  if (landing.isHandedIn) return isWorkHere ? "record" : undefined;
  if (status === "checking") return isWorkHere && !landing.hold ? "check" : undefined;
  if (status === "landing") return isHome && (!landing.hold || landing.hold.folder) ? "land" : undefined;
  if (!isOpen(task) && runWorktree) return isWorkHere ? "clear" : undefined;
  return isWorkHere && landing.stint ? "record" : undefined;
}

/** What was cut short comes first. A task that has resolved a conflict does not wait again behind those that waited for it. */
function inOrder({ task: a }: Turn, { task: b }: Turn): number {
  const rank = ({ landing }: Task) => (landing?.isWriting ? 0 : landing?.mending ? 1 : 2);
  return rank(a) - rank(b) || byUrgency(a, b);
}

function mayStart({ task, phase }: Turn, going: Turn[], board: Board): boolean {
  if (runIn(task, board)) return false;
  const target = workTreeOf(task, board);
  const writesTo = (folder: string | undefined) =>
    going.some((other) => isWriter(other.phase) && workTreeOf(other.task, board) === folder);
  if (isWriter(phase)) return !writesTo(target) && !hasHandedIn(target, board);
  // A task that was sent from its worktree may be landing there.
  if (task.runWorktree && writesTo(task.runWorktree)) return false;
  return phase !== "check" || going.filter((other) => other.phase === "check").length < CHECKS_AT_ONCE;
}

function isWriter(phase: Phase): boolean {
  return phase === "land" || phase === "undo";
}

/** Whether the folder is the worktree of a task that is on its way, or is being cleared. What lands there now would be left behind. */
function hasHandedIn(folder: string | undefined, { tasks }: Board): boolean {
  const isLeaving = (task: Outline) =>
    isOnItsWay(task) || task.status === "review_requested" || Boolean(task.landing?.driver);
  return folder !== undefined && tasks.where((task) => task.runWorktree === folder && isLeaving(task)).length > 0;
}

export function hasOwnWorktree(run: Run<unknown>): boolean {
  return optionsOf(run as Run).wantsWorktree === true;
}

/** The run that is at work in its worktree. A hand-in is the worktree as that leaves it. */
export function runIn({ id }: Task, { runs }: Board): Run | undefined {
  return [...runs.values()].find((run) => hasOwnWorktree(run) && !run.isReview && tasksOfRun(run).includes(id));
}

/** Whether it has gone back for a conflict, and will return without anybody's help. */
export function isMending(task: Task | undefined): task is Task {
  const isMoving = task && ["changes_requested", "working", "checking", "landing"].includes(task.status);
  const isStuck = task?.landing?.hold || task?.notices.some(({ hold }) => hold && hold.reason !== "backoff");
  return Boolean(isMoving && task.landing?.mending && !isStuck && !task.landing.behind && !task.reported);
}
