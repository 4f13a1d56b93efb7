import { lookUp } from "../../base/look-up.ts";
import { SYSTEM } from "../../base/names.ts";
import type { Board, Session } from "../model/board.ts";
import type { BoardEvent, EventContext } from "../model/events.ts";
import type { MeterEvent } from "../model/meters.ts";

type SessionEvent = Exclude<Extract<BoardEvent, { type: `session.${string}` }>, MeterEvent>;

/** Any commit shows that its author is around. */
export function noteActor(board: Board, { actor, heardAt: at, machine }: EventContext): void {
  if (actor.name === SYSTEM) return;
  const called = machine && !actor.session ? { calledAt: at } : undefined;
  board.agents.set(actor.name, { ...board.agents.get(actor.name), name: actor.name, seenAt: at, ...called });
  const session = lookUp(board.sessions, actor.session);
  if (session) session.seenAt = at;
}

export function evolveSession(board: Board, event: SessionEvent, context: EventContext): void {
  const { heardAt: at, asOf: seq = context.seq } = context;
  const session = board.sessions.get(event.session);
  if (event.type === "session.seen") {
    if (session?.ended) {
      for (const { holder } of board.tasks.where(({ holder }) => holder?.session === session.id)) delete holder?.left;
    }
    const { toldUpTo, joined } = session?.name === event.facts.name ? session : ({} as Partial<Session>);
    board.sessions.set(event.session, {
      id: event.session,
      ...event.facts,
      seenAt: at,
      toldUpTo,
      joined,
      context: session?.context,
      hasAdvisor: session?.hasAdvisor,
    });
    return;
  }
  if (!session) return;
  switch (event.type) {
    case "session.told": {
      const others = session.toldUpTo?.filter(({ project }) => project !== event.project) ?? [];
      session.toldUpTo = [...others, { project: event.project, seq: Math.min(event.upTo ?? seq, seq) }];
      break;
    }
    case "session.alive":
      // Its own machine has better signs, and would otherwise keep it alive for ever.
      if (context.machine) session.seenAt = at;
      break;
    case "session.joined":
      if (session.name !== event.name) session.toldUpTo = undefined;
      session.name = event.name;
      session.joined = true;
      break;
    case "session.prompted":
      session.promptedAt = at;
      break;
    case "session.advised":
      session.hasAdvisor = event.hasAdvisor;
      break;
    case "session.cleared":
      session.hasAdvisor = undefined;
      session.toldUpTo = undefined;
      session.context = undefined;
      break;
    case "session.ended":
      session.ended = true;
      break;
    case "session.forgotten":
      board.sessions.delete(session.id);
      break;
  }
}
