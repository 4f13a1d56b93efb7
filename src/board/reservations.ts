import type { Board } from "./board.ts";
import type { BoardEvent, EventContext } from "./events.ts";
import { listOf, maybe, type Shape, text } from "./shapes.ts";
import type { World } from "./situation.ts";
import type { Actor } from "./task.ts";

export interface Reservation {
  glob: string;
  holder: Actor;
  project: string | null;
  workTree: string;
  until: string;
}

export type ReservationEvent =
  | { type: "files.reserved"; globs: string[]; project: string | null; workTree: string; until: string }
  | { type: "files.unreserved"; globs: string[]; project: string | null; workTree: string };

const PLACE: Shape = { globs: listOf(text), project: maybe(text), workTree: text };
export const RESERVATION_SHAPES: Record<ReservationEvent["type"], Shape> = {
  "files.reserved": { ...PLACE, until: text },
  "files.unreserved": PLACE,
};

/** Sees every event, after the rest of the board has. */
export function evolveReservations(_board: Board, _event: BoardEvent, _context: EventContext): void {}

/** Whether other sessions' hooks must look at their edits after this event. */
export function reservesFiles(event: BoardEvent, _board: Board): boolean {
  return event.type === "files.reserved";
}

export function reservationChores(_world: World): BoardEvent[] {
  return [];
}
