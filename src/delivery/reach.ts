import { DAY, SECOND, timeOf, unlessAhead } from "../base/time.ts";
import { hasOwnWorktree } from "../board/landing/turn.ts";
import type { Board, Session } from "../board/model/board.ts";
import { goneAt, isClosed, lastSeen, sessionsOf } from "../board/model/presence.ts";
import type { Run } from "../board/model/run.ts";
import type { BoardView } from "../board/model/view.ts";
import { isUuid, type Waker } from "../hosts/common/host.ts";
import { hostNamed } from "../hosts/registry.ts";
import { type Config, hostOf } from "../settings/config.ts";

/** How long an idle session has to show life, after its last turn or after being woken, before a run starts instead. */
export const IDLE_PATIENCE = 60 * SECOND;

/** A window that an item could be delivered to. */
export interface OpenSession {
  session: Session;
  seenAt: number;
  /** When its own hook last ran, and not a subagent's. */
  activeAt: number;
  isBusy: boolean;
  /** It waits for its person's answer. */
  hasAsked: boolean;
  /** Its turn may end without a hook, which only another look will show. */
  mayEndUnannounced: boolean;
  /** Absent if it cannot be woken, or has not answered the last time. */
  waker?: Waker;
  /** It has been woken, and has shown no life since. */
  isUnanswered: boolean;
  /** Until when no run starts in its place. */
  waitUntil: number;
}

/** Most recently active first. A window that has been left for hours has lost its claims, but can still be woken. */
export function openSessions(agent: string, view: BoardView, config: Config): OpenSession[] {
  return sessionsOf(agent, view)
    .filter(({ via }) => via !== "launch")
    .flatMap((session) => describe(session, view, config) ?? [])
    .sort((a, b) => b.seenAt - a.seenAt);
}

/** There is at most one for each name and project, beside those that have a worktree each. */
export function wokenRunOf(agent: string, project: string | null, { runs }: Board): Run | undefined {
  return [...runs.values()].find(
    (run) => !run.job && !hasOwnWorktree(run) && run.agent === agent && run.project === project,
  );
}

/** Whether a woken run hears news as it works. Only a hook that has checked in proves that it has hooks. */
export function hasEars({ id, agent }: Run, { sessions }: Board, config: Config): boolean {
  return sessions.get(id)?.toldUpTo !== undefined && !hostOf(agent, config)?.hook?.deafness;
}

function describe(session: Session, view: BoardView, config: Config): OpenSession | undefined {
  const { id, name, via, woken, machine } = session;
  if (isClosed(session, view) || (machine && !view.isShared)) return undefined;
  const { activity, activeAt, hasAsked } = view.presence.ofSession(session);
  const seenAt = lastSeen({ name, session: id }, view);
  const silentAt = goneAt(session, view);
  const isLive = view.now < silentAt;
  const isHooked = via === "hook" && !machine;
  const turn = isLive && isHooked && activity !== "idle" ? turnOf(session, view) : undefined;
  // Without hooks, or from another machine, a claim is the only sign that a session is at work.
  const isBusy =
    isLive &&
    (isHooked
      ? activity !== "idle" && turn !== "ended"
      : view.board.tasks.where(({ holder }) => holder?.session === id && !holder.parked).length > 0);

  const wokenAt = unlessAhead(timeOf(woken?.at), view.now);
  const isUnanswered = wokenAt > seenAt;
  const idleUntil =
    isUnanswered && woken?.failed ? 0 : Math.max(unlessAhead(seenAt, view.now), wokenAt) + IDLE_PATIENCE;
  const waker = isUnanswered || machine ? undefined : wakerOf(session, view, config);
  const mayBeWokenThere = machine && via === "hook" && !isUnanswered && view.now - seenAt < DAY;
  if (!isLive && !waker && !mayBeWokenThere && idleUntil <= view.now) return undefined;
  const mayEndUnannounced = turn === "running";
  return {
    session,
    seenAt,
    activeAt,
    isBusy,
    hasAsked,
    mayEndUnannounced,
    waker,
    isUnanswered,
    waitUntil: isBusy ? silentAt : idleUntil,
  };
}

/** What has become of the turn that its hooks have left open. Undefined if there is nothing to tell by. */
function turnOf(session: Session, { presence }: BoardView): "running" | "ended" | undefined {
  if (presence.hasExited({ pid: session.serverPid, pidSpace: session.pidSpace })) return "ended";
  const transcript = hostNamed(session.host)?.hook?.transcript;
  const entries = transcript && presence.transcriptOf(session, (name) => transcript.isOf(name, hostIdOf(session)));
  if (!entries) return undefined;
  // An ending from before the last hook is that of an earlier turn.
  return Date.parse(transcript.ending(entries) ?? "") >= Math.floor(presence.ofSession(session).activeAt)
    ? "ended"
    : "running";
}

function wakerOf(session: Session, { presence }: BoardView, { wake, agents }: Config): Waker | undefined {
  const isOff = !wake.enabled || wake.idleWakesPerHour === 0 || agents.get(session.name)?.enabled === false;
  const waker = session.via === "hook" && !isOff ? hostNamed(session.host)?.waker : undefined;
  const isReady = waker?.kind === "bell" ? presence.ofSession(session).hasBell : isUuid(hostIdOf(session));
  return isReady ? waker : undefined;
}

export function hostIdOf({ id, aliases }: Session): string {
  return aliases?.at(-1) ?? id;
}
