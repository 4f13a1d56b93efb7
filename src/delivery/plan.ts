import { type Board, type NoticeRef, type Run, tasksInPlay } from "../board/board.ts";
import { GONE_AFTER, lastSeen, sessionState } from "../board/presence.ts";
import { levelFor, type World, workTreeOf } from "../board/situation.ts";
import { byUrgency, type Hold, HUMAN, type Level, type Notice, type Task } from "../board/task.ts";
import type { Outline } from "../board/task-table.ts";
import { MINUTE, SECOND } from "../board/time.ts";
import type { Surroundings } from "../runs/permit.ts";
import { isKnownFolder, notKnown } from "../settings/known-folders.ts";
import { nextLaunchAt } from "../settings/launch-count.ts";

export interface Item {
  task: Task;
  notice: Notice;
}

export interface Batch {
  agent: string;
  project: string | null;
  workTree: string | undefined;
  permissions: Level;
  items: Item[];
}

/** Something for the courier to do, and from when. */
export type Step = { at: number } & (
  | { kind: "launch"; batch: Batch }
  | { kind: "hold"; hold: Hold; items: Item[] }
  | { kind: "alert"; items: Item[] }
  | { kind: "check"; run: Run }
  | { kind: "wait"; items: Item[] }
);

/** A session that has just finished a turn is likely to get another prompt, and its hook would then tell it for free. */
const IDLE_PATIENCE = 60 * SECOND;
export const BUSY_PATIENCE = 10 * MINUTE;
export const HEARTBEAT = 5 * SECOND;
export const LOST_AFTER = 4 * HEARTBEAT;

/** Reads the outbox. It changes nothing, so any command can ask whether a courier is needed. */
export function plan(world: World, surroundings: Surroundings): Step[] {
  const { board } = world;
  const steps: Step[] = [];
  const alerts: Item[] = [];
  const queues = new Map<string, Item[]>();
  const { config, env } = surroundings;
  const mayNotify = config.notify && env.AGENTBRIDGE_NOTIFY !== "0";

  const alarms = ({ alerted, to, hold }: Notice) =>
    mayNotify && !alerted && (to === HUMAN || (hold !== undefined && hold.reason !== "backoff"));
  const wakes = (task: Outline, { wake, to, hold }: Notice) =>
    wake &&
    config.wake.enabled &&
    to !== null &&
    to !== HUMAN &&
    (!hold || isTemporary(hold) || hasFolderBecomeKnown(task, hold, board, surroundings));

  for (const task of tasksInPlay(board, (task) => task.notices.some((one) => alarms(one) || wakes(task, one)))) {
    for (const notice of task.notices) {
      if (alarms(notice)) alerts.push({ task, notice });
      if (!wakes(task, notice)) continue;
      const key = JSON.stringify([notice.to, task.project]);
      const queue = queues.get(key) ?? [];
      queues.set(key, queue);
      queue.push({ task, notice });
    }
  }
  if (alerts.length > 0) steps.push({ kind: "alert", at: 0, items: alerts });
  for (const queue of queues.values()) steps.push(...planQueue(queue, world, surroundings));
  for (const run of board.runs.values()) {
    steps.push({ kind: "check", at: lastSeen({ name: run.agent, session: run.id }, world) + LOST_AFTER, run });
  }
  return steps.filter(({ kind }) => mayNotify || kind !== "alert");
}

function isTemporary({ reason }: Hold): boolean {
  return reason === "backoff" || reason === "cooldown" || reason === "hourly_limit";
}

function hasFolderBecomeKnown(task: Outline, hold: Hold, board: Board, { paths }: Surroundings): boolean {
  const folder = workTreeOf(task, board);
  return folder !== undefined && hold.detail === notKnown(folder) && isKnownFolder(folder, paths);
}

/** The steps for all that waits for one name in one project. */
function planQueue(queue: Item[], world: World, surroundings: Surroundings): Step[] {
  const { board, now } = world;
  const [{ task, notice }] = queue as [Item];
  const agent = notice.to ?? "";
  const { project } = task;
  if ([...board.runs.values()].some((run) => run.agent === agent && run.project === project)) return [];

  const steps: Step[] = [];
  const ready: Item[] = [];
  const sessions = liveSessions(agent, world);
  for (const item of queue) {
    const reach = reachedBy(item, sessions);
    const isBusy = reach.some((session) => session.isBusy);
    if (isBusy && !item.notice.alerted) {
      steps.push({ kind: "alert", at: Date.parse(item.notice.at) + BUSY_PATIENCE, items: [item] });
    }
    const backoff = item.notice.hold?.reason === "backoff" ? Date.parse(item.notice.hold.until ?? "") || 0 : 0;
    const at = Math.max(
      backoff,
      ...reach.map((session) => session.seenAt + (session.isBusy ? GONE_AFTER : IDLE_PATIENCE)),
    );
    if (at > now) steps.push({ kind: "wait", at, items: [item] });
    else ready.push(item);
  }
  return [...steps, ...planLaunch(agent, ready, world, surroundings)];
}

interface LiveSession {
  id: string;
  project: string | null;
  seenAt: number;
  isBusy: boolean;
}

function liveSessions(agent: string, world: World): LiveSession[] {
  const { sessions, tasks } = world.board;
  return [...sessions.values()]
    .filter(({ id, name, via }) => name === agent && via !== "launch" && sessionState(id, world) !== "gone")
    .map(({ id, via, project }) => ({
      id,
      project: project ?? null,
      seenAt: lastSeen({ name: agent, session: id }, world),
      // Without hooks, a claim is the only sign that a session is at work.
      isBusy:
        via === "hook"
          ? sessionState(id, world) === "busy"
          : tasks.where(({ holder }) => holder?.session === id && !holder.parked).length > 0,
    }));
}

function reachedBy({ task, notice }: Item, sessions: LiveSession[]): LiveSession[] {
  const waiting = sessions.find(({ id }) => id === notice.session);
  if (waiting) return [waiting];
  return sessions.filter(
    ({ id, project }) =>
      (task.project === null || project === task.project) && !(notice.kind === "task" && id === task.fromSession),
  );
}

function planLaunch(agent: string, ready: Item[], { board, now }: World, { config, paths }: Surroundings): Step[] {
  const { launchesPerChain, launchesPerHour } = config.wake;
  const isSpent = ({ notice }: Item) => (board.chains.get(notice.chain ?? "") ?? 0) >= launchesPerChain;
  const steps = hold(ready.filter(isSpent), {
    reason: "chain_limit",
    detail: `agents have woken each other ${launchesPerChain} times in a row (wake.launchesPerChain)`,
  });
  const items = ready.filter((item) => !isSpent(item)).sort((a, b) => byUrgency(a.task, b.task));
  const [first] = items;
  if (!first) return steps;

  const coolAt = Date.parse(board.agents.get(agent)?.coolUntil ?? "") || 0;
  const freeAt = nextLaunchAt(paths, launchesPerHour);
  if (coolAt > now || freeAt > now) {
    const why: Hold =
      coolAt > now
        ? { reason: "cooldown", detail: `${agent} has hit its provider's rate limit (wake.cooldownMinutes)` }
        : {
            reason: "hourly_limit",
            detail: `the limit of ${launchesPerHour} launches an hour is reached (wake.launchesPerHour)`,
          };
    return [...steps, ...hold(items, why), { kind: "wait", at: Math.max(coolAt, freeAt), items }];
  }

  const permissions = levelFor(first.task, first.notice.kind);
  const workTree = workTreeOf(first.task, board);
  const fits = ({ task, notice }: Item) =>
    levelFor(task, notice.kind) === permissions && workTreeOf(task, board) === workTree;
  const { project } = first.task;
  // Runs are kept apart by project, so without one there is no run, whatever folder the journal names.
  const batch = { agent, project, workTree: project ? workTree : undefined, permissions, items: items.filter(fits) };
  return [...steps, { kind: "launch", at: 0, batch }];
}

function hold(items: Item[], why: Hold): Step[] {
  const unmarked = items.filter(({ notice }) => notice.hold?.reason !== why.reason);
  return unmarked.length > 0 ? [{ kind: "hold", at: 0, hold: why, items: unmarked }] : [];
}

export function itemsOf(step: Step): Item[] {
  if (step.kind === "check") return [];
  return step.kind === "launch" ? step.batch.items : step.items;
}

export function refOf({ task, notice }: Item): NoticeRef {
  return { task: task.id, seq: notice.seq, to: notice.to };
}
