import { HUMAN } from "../../base/names.ts";
import { type Board, type Session, taskInPlay } from "../model/board.ts";
import type { BoardEvent } from "../model/events.ts";
import { ALL } from "../model/post.ts";
import { isOpen } from "../model/task.ts";

const EVERYONE = null;

/** The open sessions for which these events may be news. One too many only costs its next hook a look at the board. */
export function audienceOf(events: BoardEvent[], board: Board): Session[] {
  const names = new Set(events.flatMap((event) => concerned(event, board)));
  return listeners(board).filter(({ name }) => names.has(name) || names.has(EVERYONE));
}

export function listeners({ sessions }: Board): Session[] {
  return [...sessions.values()].filter(({ via, ended }) => via === "hook" && !ended);
}

function concerned(event: BoardEvent, board: Board): (string | null | undefined)[] {
  switch (event.type) {
    case "post.made":
      return event.to === ALL ? [EVERYONE] : (event.recipients ?? []);
    case "task.sent":
      return event.unmet ? [] : [event.to];
    case "delivery.renewed":
    case "step.begun":
      return [event.to];
    case "task.linked":
      return [board.tasks.get(event.task)?.to];
    case "task.changed": {
      const task = taskInPlay(board, event.task);
      const names = [task?.from, task?.to, task?.reviewer, task?.requiredReviewer, event.to, event.reviewer];
      const followers = isOpen(event) ? [] : board.tasks.following(event.task);
      // Once somebody works in a checkout, the edits of every session there are noted.
      return task?.unassigned || (event.action === "claim" && event.landing)
        ? [EVERYONE]
        : [...names, ...followers.flatMap(({ from, to }) => [from, to])];
    }
    case "landing.held":
      return [board.tasks.get(event.task)?.from];
    case "landing.warned":
      return [board.tasks.get(event.task)?.to];
    case "run.launched":
      return event.worktree ? [EVERYONE] : [];
    case "task.restored":
      return [event.record.from, event.record.to];
    case "delivery.acknowledged":
      return event.stood && board.posts.get(event.task)?.closed ? [event.to] : [];
    case "delivery.attempted": {
      const task = event.outcome === "failed" ? taskInPlay(board, event.task) : undefined;
      // A task that was kept for a run is now for the sessions of its assignee.
      return task ? [task.from, event.to] : [];
    }
    case "delivery.returned":
      return [taskInPlay(board, event.task)?.seenBy?.notice.to];
    case "delivery.unclaimed":
    case "delivery.orphaned":
      return [taskInPlay(board, event.task)?.from];
    // What was kept for that session is now for the name's others.
    case "session.ended":
    case "session.forgotten":
    case "session.joined":
      return [board.sessions.get(event.session)?.name];
    case "run.ended":
      return [board.runs.get(event.run)?.agent];
    case "files.reserved":
    case "post.closed":
    case "project.added":
    case "task.imported":
    case "post.imported":
      return [EVERYONE];
    default:
      return [];
  }
}

/** Whether the courier may have something new to do after this event. */
export function stirsOutbox(event: BoardEvent): boolean {
  if (event.type === "task.sent") return !event.unmet && (event.wake === true || event.to === HUMAN);
  if (event.type === "post.made") return event.recipients !== undefined;
  if (event.type === "task.changed") return event.action !== "claim" || event.landing !== undefined;
  if (event.type === "run.started") return event.run.job !== undefined;
  return [
    "step.begun",
    "files.edited",
    "task.linked",
    "post.closed",
    "delivery.renewed",
    "delivery.acknowledged",
    "delivery.stalled",
  ].includes(event.type);
}
