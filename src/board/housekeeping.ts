import type { Board } from "./board.ts";
import { describeHolder } from "./claims.ts";
import type { BoardEvent } from "./events.ts";
import { oversightOf } from "./oversight.ts";
import { postChores } from "./post-chores.ts";
import { isClosed, lastSeen } from "./presence.ts";
import { reservationChores } from "./reservations.ts";
import { lostJobs } from "./run-rules.ts";
import type { World } from "./situation.ts";
import { stalls } from "./stalls.ts";
import { type Holder, HUMAN, isOpen, type Task } from "./task.ts";
import type { Outline } from "./task-table.ts";
import { DAY, HOUR, MINUTE } from "./time.ts";

export const ARCHIVE_AFTER_DAYS = 7;
const EXPIRE_AFTER = 24 * HOUR;
/** After a laptop has slept, every holder has been silent. Each gets this long to show life once the person knows. */
const LAST_CHANCE = HOUR;
const REPORT_UNCLAIMED_AFTER = 10 * MINUTE;
/** Past the cap, half go at once, so that the archive is not rewritten for every task that closes. */
const MAX_CLOSED = 200;
const MAX_SESSIONS = 200;
const FORGET_SESSIONS_AFTER = 7 * DAY;

/** What is due without anybody asking. Whichever command comes next does it. */
export function chores(world: World, { looksForStalls = true } = {}): BoardEvent[] {
  const { board, now } = world;
  const tasks = board.tasks.where((task) => task.status !== "pending" || hasDeadline(task));
  const due = deadlines(world, tasks.filter(hasDeadline)).filter(({ at }) => at <= now);
  const closed = tasks.filter((task) => !isOpen(task));
  // A name gets one notice from a commit, so a report that would displace the sender's waits for the next.
  const isForPerson = new Set(due.filter(({ task }) => task.from === HUMAN).map(({ task }) => task.id));
  return [
    ...exits(world),
    ...lostJobs(world),
    ...(looksForStalls ? stalls(world) : []).filter(({ task }) => !isForPerson.has(task)),
    ...due.map(({ event }) => event),
    ...archiving(closed, now),
    ...postChores(world),
    ...reservationChores(world),
    ...forgetting(world),
  ];
}

/** A host that was killed has run no hook. Sandboxed commands can learn of its end only from the journal. */
function exits({ board, presence }: World): BoardEvent[] {
  return [...board.sessions.values()]
    .filter((session) => !session.ended && presence.hasExited(session))
    .map(({ id }) => ({ type: "session.ended", session: id }));
}

export function hasDeadline({ status, seenUnclaimedAt }: Outline): boolean {
  return status === "working" || seenUnclaimedAt !== undefined;
}

interface Deadline {
  at: number;
  task: Task;
  event: BoardEvent;
}

/** The chores that a sender must hear of, each with its time. A time in the future may yet move. */
export function deadlines(world: World, tasks: Task[]): Deadline[] {
  return tasks.flatMap((task): Deadline[] => {
    const { id, status, holder, seenUnclaimedAt } = task;
    if (status !== "working") {
      const at = Date.parse(seenUnclaimedAt ?? "") + REPORT_UNCLAIMED_AFTER;
      return [{ at, task, event: { type: "delivery.unclaimed", task: id } }];
    }
    // A run is alive for as long as its supervisor is, whatever the clock says.
    if (!holder || world.board.runs.has(holder.session ?? "")) return [];
    const session = world.board.sessions.get(holder.session ?? "");
    if (session && !holder.parked && !holder.left && isClosed(session, world)) {
      return [{ at: 0, task, event: { type: "delivery.orphaned", task: id } }];
    }
    const body = `Its holder, ${describeHolder(holder)}, has been silent for 24 hours.`;
    const event = { type: "task.changed", task: id, action: "expire", status: "failed", body, wake: true } as const;
    return [{ at: expiryOf(task, holder, world), task, event }];
  });
}

function expiryOf(task: Task, holder: Holder, world: World): number {
  const earliest = Date.parse(holder.since) + EXPIRE_AFTER;
  if (earliest > world.now) return earliest;
  const seenAt = lastSeen(holder, world);
  const { toldAt = -1 } = oversightOf(task, world) ?? {};
  return toldAt < seenAt ? Number.POSITIVE_INFINITY : Math.max(seenAt + EXPIRE_AFTER, toldAt + LAST_CHANCE);
}

function archiving(closed: Task[], now: number): BoardEvent[] {
  const before = now - ARCHIVE_AFTER_DAYS * DAY;
  const surplus = closed.length > MAX_CLOSED ? closed.length - MAX_CLOSED / 2 : 0;
  if (surplus > 0) closed.sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt));
  return closed.filter((task, index) => index < surplus || Date.parse(task.updatedAt) <= before).map(archive);
}

/** The closed tasks that `clean` moves. */
export function closedBefore(board: Board, time: number): Task[] {
  return board.tasks.where((task) => !isOpen(task)).filter((task) => Date.parse(task.updatedAt) <= time);
}

export function archive({ id }: Task): BoardEvent {
  return { type: "task.archived", task: id };
}

/** A forgotten session that comes back is simply seen anew. One that holds a task is kept, for its last sign of life. */
function forgetting(world: World): BoardEvent[] {
  const { board, now } = world;
  const isCrowded = board.sessions.size > MAX_SESSIONS;
  const before = now - FORGET_SESSIONS_AFTER;
  const candidates = [...board.sessions.values()].filter(({ seenAt }) => isCrowded || Date.parse(seenAt) <= before);
  if (candidates.length === 0) return [];

  const holders = new Set(board.tasks.where(({ holder }) => Boolean(holder)).map(({ holder }) => holder?.session));
  // A window that is merely idle would lose its bell, so those that have ended go first.
  const patience = candidates.filter(({ ended }) => !ended).length > MAX_SESSIONS ? HOUR : FORGET_SESSIONS_AFTER;
  return candidates
    .filter(({ id }) => !holders.has(id) && !board.runs.has(id))
    .filter(({ id, name, ended }) => ended || now - lastSeen({ name, session: id }, world) >= patience)
    .map(({ id }) => ({ type: "session.forgotten", session: id }));
}
