import type { Session } from "./board.ts";
import type { World } from "./situation.ts";
import type { Actor } from "./task.ts";
import { MINUTE } from "./time.ts";

/** Signs of life that are too frequent for the journal. */
export interface Presence {
  ofSession(session: Session): { at: number; busy: boolean; exited: boolean };
  ofName(name: string): number;
}

/** Long enough for a slow build or a coffee, short enough that a crashed session does not sit on its claims all day. */
export const GONE_AFTER = 30 * MINUTE;

export type SessionState = "busy" | "idle" | "gone";

export function sessionState(id: string, world: World): SessionState {
  if (world.board.runs.has(id)) return "busy";
  const session = world.board.sessions.get(id);
  if (!session || session.ended) return "gone";
  const { busy, exited } = world.presence.ofSession(session);
  if (exited || world.now - lastSeen({ name: session.name, session: id }, world) >= GONE_AFTER) return "gone";
  return busy ? "busy" : "idle";
}

/** When a session, or without one the name, last showed any sign of life. Zero if it never has. */
export function lastSeen({ name, session: id }: Actor, { board, presence }: World): number {
  if (id === undefined) return Math.max(Date.parse(board.agents.get(name)?.seenAt ?? "") || 0, presence.ofName(name));
  const session = board.sessions.get(id);
  return session ? Math.max(Date.parse(session.seenAt), presence.ofSession(session).at) : 0;
}

export function isGone(actor: Actor, world: World): boolean {
  if (actor.session !== undefined) return sessionState(actor.session, world) === "gone";
  return world.now - lastSeen(actor, world) >= GONE_AFTER;
}
