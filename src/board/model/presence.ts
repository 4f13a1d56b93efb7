import { DAY, isAhead, MINUTE, timeOf } from "../../base/time.ts";
import type { Session } from "./board.ts";
import type { ProcessId } from "./run.ts";
import type { Actor } from "./task.ts";
import type { BoardView } from "./view.ts";

/** Between turns, in a turn, or inside a tool call. Of two that were noted at the same time, the first counts. */
export const ACTIVITIES = ["idle", "turn", "tool"] as const;
export type Activity = (typeof ACTIVITIES)[number];

export interface Signs {
  at: number;
  activity: Activity;
  /** When its own hook last said that. Its commands and its subagents show life, and say nothing of the turn. */
  activeAt: number;
  /** Its last turn has ended with a question to its person. */
  hasAsked: boolean;
  /** Its host was given a file to watch. */
  hasBell: boolean;
}

/** `unknown` is for a process in another table, or one whose pid may have been given to another since. */
export type ProcessState = "running" | "suspended" | "dead" | "unknown";

/** Signs of life that are too frequent for the journal. */
export interface Presence {
  ofSession(session: Pick<Session, "id">): Signs;
  /** The last entries of its transcript, if its hooks have named a file that passes the test. */
  transcriptOf(session: Session, isOwn: (fileName: string) => boolean): unknown[] | undefined;
  /** Only ever true where its process could be seen, which from a sandbox it cannot. */
  hasExited(process: Pick<Session, "pid" | "pidSpace">): boolean;
  stateOf(process: ProcessId): ProcessState;
  /** A slower look at one whose state is unknown. */
  isSuspended(process: ProcessId): boolean;
  ofName(name: string): number;
}

export const NO_SIGNS: Presence = {
  ofSession: () => ({ at: 0, activity: "idle", activeAt: 0, hasAsked: false, hasBell: false }),
  transcriptOf: () => undefined,
  hasExited: () => false,
  stateOf: () => "unknown",
  isSuspended: () => false,
  ofName: () => 0,
};

/** Long enough for a coffee, short enough that a crashed session does not sit on its claims all day. */
const GONE_AFTER = 30 * MINUTE;
/** A build may take hours. But a host that crashes inside a tool call never reports its end. */
const GONE_IN_A_TOOL_AFTER = DAY;

type SessionState = "busy" | "idle" | "gone";

export function sessionState(id: string, view: BoardView): SessionState {
  if (view.board.runs.has(id)) return "busy";
  const session = view.board.sessions.get(id);
  if (!session || view.now >= goneAt(session, view)) return "gone";
  return view.presence.ofSession(session).activity === "idle" ? "idle" : "busy";
}

export function isClosed(session: Session, { presence }: BoardView): boolean {
  return session.ended === true || presence.hasExited(session);
}

/** When it loses its claims, unless it shows life before. */
export function goneAt(session: Session, view: BoardView): number {
  if (isClosed(session, view)) return 0;
  const { activity } = view.presence.ofSession(session);
  const seenAt = lastSeen({ name: session.name, session: session.id }, view);
  return seenAt + (activity === "tool" ? GONE_IN_A_TOOL_AFTER : GONE_AFTER);
}

/** When a session, or without one the name, last showed any sign of life. Zero if it never has. */
export function lastSeen({ name, session: id }: Actor, view: BoardView): number {
  const { board, presence } = view;
  if (id !== undefined) {
    const session = board.sessions.get(id);
    if (!session) return 0;
    const [noted, signed] = [timeOf(session.seenAt), presence.ofSession(session).at];
    return signed > 0 && isAhead(noted, view.now) ? signed : Math.max(noted, signed);
  }
  const ofSessions = sessionsOf(name, view).map((session) => presence.ofSession(session).at);
  return Math.max(Date.parse(board.agents.get(name)?.seenAt ?? "") || 0, presence.ofName(name), ...ofSessions);
}

/** Some hosts give their commands no session id. Such a claim is the name's, and any of its sessions keeps it alive. */
export function isGone(actor: Actor, view: BoardView): boolean {
  if (actor.session !== undefined) return sessionState(actor.session, view) === "gone";
  if (view.now - lastSeen(actor, view) < GONE_AFTER) return false;
  return sessionsOf(actor.name, view).every((session) => view.now >= goneAt(session, view));
}

/** Some hosts tell their commands and their MCP server no session id, and then any session of the name counts. */
export function hasHooks({ name, session }: Actor, view: BoardView): boolean {
  return sessionsOf(name, view).some(({ id, via }) => via === "hook" && id === (session ?? id));
}

export function sessionsOf(name: string, { board }: BoardView): Session[] {
  return [...board.sessions.values()].filter((session) => session.name === name && !session.ended);
}
