import type { Board } from "./board.ts";
import type { BoardEvent, EventContext } from "./events.ts";
import { type Shape, text } from "./shapes.ts";

/** That a session, or a name without one, has read one version of a constitution. */
export interface Reading {
  reader: string;
  file: string;
  version: string;
}

export type ReadingEvent = { type: "constitution.read"; file: string; version: string };

export const READING_SHAPES: Record<ReadingEvent["type"], Shape> = {
  "constitution.read": { file: text, version: text },
};

/** Sees every event, after the rest of the board has. */
export function evolveReadings(_board: Board, _event: BoardEvent, _context: EventContext): void {}
