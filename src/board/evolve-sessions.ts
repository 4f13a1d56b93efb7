import { type Board, type Run, type Session, taskInPlay } from "./board.ts";
import type { BoardEvent, EventContext } from "./events.ts";
import { findNotice } from "./evolve-delivery.ts";
import { SYSTEM } from "./task.ts";

type EventOf<Type extends string> = Extract<BoardEvent, { type: Type }>;

/** Any commit shows that its author is around. */
export function noteActor(board: Board, { actor, at }: EventContext): void {
  if (actor.name === SYSTEM) return;
  board.agents.set(actor.name, { ...board.agents.get(actor.name), name: actor.name, seenAt: at });
  const session = board.sessions.get(actor.session ?? "");
  if (session) session.seenAt = at;
}

export function evolveSession(board: Board, event: EventOf<`session.${string}`>, { at, seq }: EventContext): void {
  const session = board.sessions.get(event.session);
  if (event.type === "session.seen") {
    if (session?.ended) {
      for (const { holder } of board.tasks.where(({ holder }) => holder?.session === session.id)) delete holder?.left;
    }
    const { toldUpTo, joined } = session?.name === event.facts.name ? session : ({} as Partial<Session>);
    board.sessions.set(event.session, { id: event.session, ...event.facts, seenAt: at, toldUpTo, joined });
    return;
  }
  if (!session) return;
  switch (event.type) {
    case "session.told": {
      const others = session.toldUpTo?.filter(({ project }) => project !== event.project) ?? [];
      session.toldUpTo = [...others, { project: event.project, seq }];
      break;
    }
    case "session.joined":
      if (session.name !== event.name) session.toldUpTo = undefined;
      session.name = event.name;
      session.joined = true;
      break;
    case "session.cleared":
      session.toldUpTo = undefined;
      break;
    case "session.ended":
      session.ended = true;
      break;
    case "session.forgotten":
      board.sessions.delete(session.id);
      break;
  }
}

export function startRun(board: Board, run: Run, { at }: EventContext): void {
  board.runs.set(run.id, { ...run });
  board.sessions.set(run.id, { id: run.id, name: run.agent, via: "launch", project: run.project, seenAt: at });
  const chains = new Set([run.chain]);
  for (const item of run.items) {
    const task = taskInPlay(board, item.task);
    const notice = task && findNotice(task, item);
    // A retry belongs to the chain that its first launch started.
    if (notice) notice.chain ??= run.chain;
    if (notice?.chain) chains.add(notice.chain);
  }
  for (const chain of chains) board.chains.set(chain, (board.chains.get(chain) ?? 0) + 1);
}

export function endRun(board: Board, { run: id, coolUntil }: EventOf<"run.ended">): void {
  const run = board.runs.get(id);
  if (!run) return;
  board.runs.delete(id);
  board.sessions.delete(id);
  if (coolUntil) board.agents.set(run.agent, { ...board.agents.get(run.agent), name: run.agent, coolUntil });

  const inUse = new Set<string | undefined>([...board.runs.values()].map(({ chain }) => chain));
  for (const { notices, held } of board.tasks.census().keys()) {
    // A loop must not get a fresh allowance by way of a task that waits for another.
    inUse.add(held?.chain);
    for (const { chain } of notices) inUse.add(chain);
  }
  for (const chain of board.chains.keys()) if (!inUse.has(chain)) board.chains.delete(chain);
}
