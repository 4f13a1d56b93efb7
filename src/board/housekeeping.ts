import type { Board } from "./board.ts";
import { describeHolder } from "./claims.ts";
import type { BoardEvent } from "./events.ts";
import { lastSeen } from "./presence.ts";
import type { World } from "./situation.ts";
import { isOpen, type Task } from "./task.ts";
import { DAY, HOUR, isoTime, MINUTE } from "./time.ts";

export const ARCHIVE_AFTER_DAYS = 7;
const EXPIRE_AFTER = 24 * HOUR;
const REPORT_UNCLAIMED_AFTER = 10 * MINUTE;
/** Past the cap, half go at once, so that the archive is not rewritten for every task that closes. */
const MAX_CLOSED = 200;
const MAX_SESSIONS = 200;
const FORGET_SESSIONS_AFTER = 7 * DAY;

/** What is due without anybody asking. Whichever command comes next does it. */
export function chores(world: World): BoardEvent[] {
  const { board, now } = world;
  const events: BoardEvent[] = [];
  const closed: Task[] = [];
  const unclaimedBefore = isoTime(now - REPORT_UNCLAIMED_AFTER);
  for (const task of board.tasks.where(
    ({ status, seenUnclaimedAt }) => status !== "pending" || Boolean(seenUnclaimedAt),
  )) {
    if (task.status === "working") events.push(...expiry(task, world));
    else if (!isOpen(task)) closed.push(task);
    else if (task.seenUnclaimedAt && task.seenUnclaimedAt <= unclaimedBefore) {
      events.push({ type: "delivery.unclaimed", task: task.id });
    }
  }
  return [...events, ...archiving(closed, now), ...forgetting(world)];
}

function expiry({ id, holder }: Task, world: World): BoardEvent[] {
  if (!holder || world.now - Date.parse(holder.since) < EXPIRE_AFTER) return [];
  if (world.now - lastSeen(holder, world) < EXPIRE_AFTER) return [];
  const body = `Its holder, ${describeHolder(holder)}, has been silent for 24 hours.`;
  return [{ type: "task.changed", task: id, action: "expire", status: "failed", body }];
}

function archiving(closed: Task[], now: number): BoardEvent[] {
  const before = isoTime(now - ARCHIVE_AFTER_DAYS * DAY);
  const surplus = closed.length > MAX_CLOSED ? closed.length - MAX_CLOSED / 2 : 0;
  if (surplus > 0) closed.sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt));
  return closed.filter((task, index) => index < surplus || task.updatedAt <= before).map(archive);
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
  const before = isoTime(now - FORGET_SESSIONS_AFTER);
  const candidates = [...board.sessions.values()].filter(({ seenAt }) => isCrowded || seenAt <= before);
  if (candidates.length === 0) return [];

  const holders = new Set(board.tasks.where(({ holder }) => Boolean(holder)).map(({ holder }) => holder?.session));
  const patience = isCrowded ? HOUR : FORGET_SESSIONS_AFTER;
  return candidates
    .filter(({ id }) => !holders.has(id) && !board.runs.has(id))
    .filter(({ id, name, ended }) => ended || now - lastSeen({ name, session: id }, world) >= patience)
    .map(({ id }) => ({ type: "session.forgotten", session: id }));
}
