import { MINUTE } from "../../base/time.ts";
import type { Board } from "./board.ts";
import type { BoardEvent, EventContext, TaskChanged } from "./events.ts";
import { lastSeen } from "./presence.ts";
import { type Actor, actorKey } from "./task.ts";
import type { BoardView } from "./view.ts";

/** Whose reservation it is, and where. One address never has the same glob twice. */
export interface Address {
  holder: Actor;
  project: string | null;
  workTree: string;
  /** It ends with the claim of this task. */
  claim?: string;
}

export interface Terms extends Address {
  /** From the root of the work tree, with forward slashes. */
  globs: string[];
  minutes: number;
  /** The minutes count from the holder's last sign of life, and not from `since`. */
  isKeptAlive?: true;
  /** The work tree's disk takes `README` and `readme` for one name. */
  ignoresCase?: true;
}

export interface Reservation extends Terms {
  since: string;
}

export type ReservationEvent =
  ({ type: "files.reserved" } & Terms) | ({ type: "files.unreserved"; globs: string[] } & Address);

export const MAX_GLOBS = 1000;
export const MAX_GLOB_CHARACTERS = 1024;
export const MAX_MINUTES = 10_080;

/** Sees every event, after the rest of the board has. */
export function evolveReservations(board: Board, event: BoardEvent, { at, actor }: EventContext): void {
  if (event.type === "files.reserved") {
    const { type: _, ...terms } = event;
    drop(board, terms);
    board.reservations.push({ ...terms, since: at });
  }
  if (board.reservations.length === 0) return;
  if (event.type === "files.unreserved") drop(board, event);
  else if (event.type === "task.changed") followClaim(board, event, actor);
  else if (event.type === "session.ended" || event.type === "session.forgotten") endSession(board, event.session);
  else if (event.type === "run.ended") endSession(board, event.run);
}

function drop(board: Board, address: Address & { globs: string[] }): void {
  const gone = new Set(address.globs);
  board.reservations = board.reservations
    .map((one) => (isAt(one, address) ? { ...one, globs: one.globs.filter((glob) => !gone.has(glob)) } : one))
    .filter(({ globs }) => globs.length > 0);
}

/** A parked claim keeps its files, since its unfinished or unreviewed edits are still in the work tree. */
function followClaim(board: Board, { task, action, workTree }: TaskChanged, actor: Actor): void {
  const isHeld = board.tasks.get(task)?.holder !== undefined;
  const goesOn = (one: Reservation) => action !== "claim" || (isOwn(one, actor) && one.workTree === workTree);
  board.reservations = board.reservations
    .filter((one) => one.claim !== task || (isHeld && goesOn(one)))
    .map((one) => (one.claim === task && action === "claim" ? { ...one, holder: actor } : one));
}

/** Any session of the name may go on with a parked claim, so its files pass to the name. */
function endSession(board: Board, session: string): void {
  board.reservations = board.reservations.flatMap((one) => {
    if (one.holder.session !== session) return one;
    const isParked = one.claim !== undefined && board.tasks.get(one.claim)?.holder?.parked;
    return isParked ? { ...one, holder: { name: one.holder.name } } : [];
  });
}

function isAt(one: Address, { holder, workTree, claim }: Address): boolean {
  return one.workTree === workTree && one.claim === claim && actorKey(one.holder) === actorKey(holder);
}

export function addressOf({ holder, project, workTree, claim }: Address): Address {
  return { holder, project, workTree, claim };
}

/** Some hosts give their commands no session, and then only the name can tell. */
export function isOwn({ holder }: Address, { name, session }: Actor): boolean {
  return holder.name === name && (!holder.session || !session || holder.session === session);
}

/** When it expires, unless its holder shows life before. */
export function endOf({ since, minutes, isKeptAlive, holder }: Reservation, view: BoardView): number {
  return Math.max(Date.parse(since) || 0, isKeptAlive ? lastSeen(holder, view) : 0) + minutes * MINUTE;
}

function isStanding(one: Reservation, view: BoardView): boolean {
  // Signs of life are read from files, which the first test spares most commands.
  return Date.parse(one.since) + one.minutes * MINUTE > view.now || endOf(one, view) > view.now;
}

/** A caller without write access still finds the expired ones on the board. */
export function standingReservations(view: BoardView): Reservation[] {
  return view.board.reservations.filter((one) => isStanding(one, view));
}

export function expiredReservations(view: BoardView): BoardEvent[] {
  return view.board.reservations
    .filter((one) => !isStanding(one, view))
    .map((one) => ({ type: "files.unreserved", ...addressOf(one), globs: one.globs }));
}
