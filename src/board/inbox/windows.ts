// Which of a name's open windows an item is for.

import { lookUp } from "../../base/look-up.ts";
import type { Session } from "../model/board.ts";
import { isClosed, sessionsOf } from "../model/presence.ts";
import { callsToAct, type Notice } from "../model/task.ts";
import type { Outline } from "../model/task-table.ts";
import { type BoardView, type CallerView, ownRun, suitsRun } from "../model/view.ts";

/** Whether a task's work is offered to the caller. A session that names a task may still claim one that is not. */
export function isOffered(task: Outline, view: CallerView): boolean {
  const { board, actor } = view;
  return suitsRun(task, ownRun(view), board) && !isKeptFrom(lookUp(board.sessions, actor.session), task, view);
}

/** Another checkout of the project is on another branch. Only its own machine knows where a window is. */
export function isInOtherCheckout({ via, machine, project, workTree }: Session, task: Outline): boolean {
  return via !== "launch" && !machine && project === task.project && workTree !== task.workTree;
}

/**
 * A host's name stands for any of its windows, so new work for it stays in the sender's checkout while a window there or
 * a run can take it. Whoever has given a window a name of its own means that window.
 */
export function isKeptFrom(session: Session | undefined, task: Outline, view: BoardView): boolean {
  if (!session || !isOutOfPlace(session, task)) return false;
  const call = task.notices.find(({ kind }) => kind === "task");
  return (call?.wake === true && call.hold?.reason !== "unavailable") || hasWindowInPlace(task, view);
}

/** Whether its assignee's only windows are in other checkouts. */
export function hasOnlyWindowsElsewhere(task: Outline, view: BoardView): boolean {
  return windowsFor(task, view).some((session) => isOutOfPlace(session, task)) && !hasWindowInPlace(task, view);
}

function isOutOfPlace(session: Session, task: Outline): boolean {
  const isNewWork = task.status === "pending" && task.to === session.name;
  return session.hasHostsName === true && isNewWork && isInOtherCheckout(session, task);
}

function hasWindowInPlace(task: Outline, view: BoardView): boolean {
  return windowsFor(task, view).some((session) => session.via === "hook" && !isInOtherCheckout(session, task));
}

function windowsFor({ to, project }: Outline, view: BoardView): Session[] {
  return sessionsOf(to ?? "", view).filter((session) => session.project === project && !isClosed(session, view));
}

/**
 * Whether a notice is a reason to start or prolong a turn. New work would bury a question that waits for the person, and
 * the outcome of another window's task means nothing to this conversation.
 */
export function isWorthATurn({ kind, session }: Notice, window: { id: string; hasAsked: boolean }): boolean {
  if (kind === "task") return !window.hasAsked;
  return callsToAct(kind) || session === undefined || session === window.id;
}
