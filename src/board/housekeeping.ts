import { lookUp } from "../base/look-up.ts";
import { HUMAN } from "../base/names.ts";
import { DAY, HOUR } from "../base/time.ts";
import { describeHolder } from "./inbox/claims.ts";
import { needsDriver } from "./landing/turn.ts";
import type { Board } from "./model/board.ts";
import type { BoardEvent } from "./model/events.ts";
import { isClosed, lastSeen } from "./model/presence.ts";
import { expiredReservations } from "./model/reservations.ts";
import { type Holder, isOpen, type Task } from "./model/task.ts";
import { countOf, isOver } from "./model/task-table.ts";
import type { BoardView } from "./model/view.ts";
import { ARCHIVE_AFTER_DAYS, loadDue, REPORT_UNCLAIMED_AFTER } from "./oversight/look-at.ts";
import { oversightOf } from "./oversight/oversight.ts";
import { stalls } from "./oversight/stalls.ts";
import { postHousekeeping } from "./posts/post-housekeeping.ts";
import { lostJobs } from "./runs/run-end.ts";
import { moveTask } from "./tasks/move.ts";

const EXPIRE_AFTER = 24 * HOUR;
/** After a laptop has slept, every holder has been silent. Each gets this long to show life once the person knows. */
const LAST_CHANCE = HOUR;
/** Past the cap, half go at once, so that the archive is not rewritten for every task that closes. */
export const MAX_CLOSED = 200;
const MAX_SESSIONS = 200;
const FORGET_SESSIONS_AFTER = 7 * DAY;

/** What is due without anybody asking. Whichever command comes next does it. */
export function housekeeping(view: BoardView, { looksForStalls = true } = {}): BoardEvent[] {
  const { board, now } = view;
  loadDue(view);
  const due = deadlines(view).filter(({ at }) => at <= now);
  const closed = closedTasks(board).filter((task) => !needsDriver(task, board));
  // A name gets one notice from a commit, so a report that would displace the sender's waits for the next.
  const isForPerson = new Set(due.filter(({ task }) => task.from === HUMAN).map(({ task }) => task.id));
  return [
    ...exits(view),
    ...lostJobs(view),
    ...(looksForStalls ? stalls(view) : []).filter(({ task }) => !isForPerson.has(task)),
    ...due.map(({ event }) => event),
    ...archiving(closed, now),
    ...postHousekeeping(view),
    ...expiredReservations(view),
    ...forgetting(view),
  ];
}

/** A host that was killed has run no hook. Sandboxed commands can learn of its end only from the journal. */
function exits({ board, presence }: BoardView): BoardEvent[] {
  return [...board.sessions.values()]
    .filter((session) => !session.ended && presence.hasExited(session))
    .map(({ id }) => ({ type: "session.ended", session: id }));
}

/** Those that have been read, or all if there are too many. */
function closedTasks({ tasks }: Board): Task[] {
  const read = tasks.loaded().filter((task) => !isOpen(task));
  let count = read.length;
  tasks.eachUnread((summary, contents) => {
    if (isOver(summary)) count += countOf(contents);
  });
  return count > MAX_CLOSED ? tasks.where((task) => !isOpen(task), isOver) : read;
}

interface Deadline {
  at: number;
  task: Task;
  event: BoardEvent;
}

/**
 * The housekeeping that a sender must hear of, each with its time, once `loadDue` has read the tasks. A time in the
 * future may yet move.
 */
export function deadlines(view: BoardView): Deadline[] {
  const tasks = view.board.tasks.loaded().filter((task) => task.status === "working" || task.seenUnclaimedAt);
  return tasks.flatMap((task): Deadline[] => {
    const { id, status, holder, seenUnclaimedAt } = task;
    if (status !== "working") {
      const at = Date.parse(seenUnclaimedAt ?? "") + REPORT_UNCLAIMED_AFTER;
      return [{ at, task, event: { type: "delivery.unclaimed", task: id } }];
    }
    // A run is alive for as long as its supervisor is, whatever the clock says.
    if (!holder || lookUp(view.board.runs, holder.session)) return [];
    const session = lookUp(view.board.sessions, holder.session);
    if (session && !holder.parked && !holder.left && isClosed(session, view)) {
      return [{ at: 0, task, event: { type: "delivery.orphaned", task: id } }];
    }
    const body = `Its holder, ${describeHolder(holder)}, has been silent for 24 hours.`;
    const event = moveTask(task, "expire", { body, wake: true });
    return [{ at: expiryOf(task, holder, view), task, event }];
  });
}

function expiryOf(task: Task, holder: Holder, view: BoardView): number {
  const earliest = Date.parse(holder.since) + EXPIRE_AFTER;
  if (earliest > view.now) return earliest;
  const seenAt = lastSeen(holder, view);
  const { toldAt = -1 } = oversightOf(task, view) ?? {};
  return toldAt < seenAt ? Number.POSITIVE_INFINITY : Math.max(seenAt + EXPIRE_AFTER, toldAt + LAST_CHANCE);
}

function archiving(closed: Task[], now: number): BoardEvent[] {
  const before = now - ARCHIVE_AFTER_DAYS * DAY;
  const surplus = closed.length > MAX_CLOSED ? closed.length - MAX_CLOSED / 2 : 0;
  if (surplus > 0) closed.sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt));
  return closed.filter((task, index) => index < surplus || Date.parse(task.updatedAt) <= before).map(archive);
}

export function closedBefore(board: Board, time: number): Task[] {
  return board.tasks.where((task) => !isOpen(task), isOver).filter((task) => Date.parse(task.updatedAt) <= time);
}

export function archive({ id }: Task): BoardEvent {
  return { type: "task.archived", task: id };
}

/** A forgotten session that comes back is simply seen anew. One that holds a task is kept, for its last sign of life. */
function forgetting(view: BoardView): BoardEvent[] {
  const { board, now } = view;
  const isCrowded = board.sessions.size > MAX_SESSIONS;
  const before = now - FORGET_SESSIONS_AFTER;
  const candidates = [...board.sessions.values()].filter(({ seenAt }) => isCrowded || Date.parse(seenAt) <= before);
  if (candidates.length === 0) return [];

  const holders = new Set(board.tasks.batches().map(({ task }) => task.holder?.session));
  // A window that is merely idle would lose its bell, so those that have ended go first.
  const patience = candidates.filter(({ ended }) => !ended).length > MAX_SESSIONS ? HOUR : FORGET_SESSIONS_AFTER;
  return candidates
    .filter(({ id }) => !holders.has(id) && !board.runs.has(id))
    .filter(({ id, name, ended }) => ended || now - lastSeen({ name, session: id }, view) >= patience)
    .map(({ id }) => ({ type: "session.forgotten", session: id }));
}
