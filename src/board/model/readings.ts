import { DAY } from "../../base/time.ts";
import type { Board } from "./board.ts";
import type { BoardEvent, EventContext } from "./events.ts";
import type { Actor } from "./task.ts";

/** Where a session, or a name that calls without one, stands with the constitution. */
export interface Reading {
  name: string;
  session?: string;
  /** When it last read one or wrote a checkpoint. */
  at: string;
  /** The version of each file that it read last, oldest first. */
  read: { file: string; version: string }[];
  hasCheckpointed?: true;
}

export interface ReadingEvent {
  type: "constitution.read";
  file: string;
  version: string;
  /** Where the host did not say which of its sessions was reading: all that it may have been. */
  sessions?: string[];
}

/** A caller without a session never ends, but tomorrow's is another conversation. */
const NAME_REMEMBERS_FOR = DAY;
const MAX_FILES = 20;

export function readingOf({ name, session }: Actor, board: Board, now: number): Reading | undefined {
  return board.readings.find((reading) =>
    session === undefined
      ? reading.session === undefined && reading.name === name && !isStale(reading, now)
      : reading.session === session,
  );
}

/** Sees every event, after the rest of the board has. */
export function evolveReadings(board: Board, event: BoardEvent, { actor, at }: EventContext): void {
  if (event.type === "constitution.read") {
    const { file, version } = event;
    // Some hosts name the session to hooks, but not to commands or MCP servers. Those go by the name's reading.
    for (const session of new Set([actor.session, ...(event.sessions ?? []), undefined])) {
      const reading = renew(board, { name: actor.name, session }, at);
      if (reading)
        reading.read = [...reading.read.filter((old) => old.file !== file), { file, version }].slice(-MAX_FILES);
    }
  } else if (event.type === "post.made" && event.kind === "checkpoint") {
    const reading = renew(board, actor, at);
    if (reading) reading.hasCheckpointed = true;
  } else if (event.type === "session.seen") {
    // The name's next caller without a session may well be this newcomer.
    if (!board.readings.some(({ session }) => session === event.session)) forget(board, { name: event.facts.name });
  } else if (event.type === "session.cleared" || event.type === "session.ended" || event.type === "session.forgotten") {
    forget(board, { name: board.sessions.get(event.session)?.name, session: event.session });
  } else if (event.type === "run.ended") forget(board, { session: event.run });
  else if (event.type === "agent.removed") forget(board, { name: event.name });
}

/** Nothing is kept for a session that the board does not know, as no event would ever end it. */
function renew(board: Board, { name, session }: Actor, at: string): Reading | undefined {
  if (session !== undefined && !board.sessions.has(session)) return undefined;
  const now = Date.parse(at);
  const reading = { read: [], ...readingOf({ name, session }, board, now), name, session, at };
  forget(board, session === undefined ? { name } : { session });
  board.readings = [...board.readings.filter((other) => !isStale(other, now)), reading];
  return reading;
}

/** Drops a session's reading, and the one that a name has without a session. */
function forget(board: Board, { name, session }: Partial<Actor>): void {
  board.readings = board.readings.filter((reading) =>
    reading.session === undefined ? reading.name !== name : reading.session !== session,
  );
}

function isStale({ session, at }: Reading, now: number): boolean {
  return session === undefined && now - Date.parse(at) >= NAME_REMEMBERS_FOR;
}
