// Every open task has someone who must act, and a time at which the person hears if they have not. This is that rule.

import { lookUp } from "../../base/look-up.ts";
import { HUMAN, SYSTEM } from "../../base/names.ts";
import { DAY, HOUR, timeOf } from "../../base/time.ts";
import { deadEndOf } from "../inbox/dependencies.ts";
import { emptyBoard } from "../model/board.ts";
import { isOnItsWay } from "../model/landing.ts";
import { goneAt, isGone, lastSeen, NO_SIGNS, sessionsOf } from "../model/presence.ts";
import { isRunId, type Run } from "../model/run.ts";
import { type Cause, callsToAct, type Holder, isOpen, isUnclaimed, type Notice, type Task } from "../model/task.ts";
import { isWatched } from "../model/task-table.ts";
import type { BoardView } from "../model/view.ts";
import { hasWorkDue, isPausedStep, stepTaskIds, WORKFLOW } from "../model/workflow.ts";
import { lifeOfDriver, lifeOfLanding, lifeOfRun } from "../runs/liveness.ts";
import { dutyOf, isAnswered } from "./duty.ts";

export interface Oversight {
  /** Null if anyone may. */
  who: string | null;
  /** The person's own turn needs no report, as the notice that gave it to them was one. */
  cause: Cause | "persons_turn";
  /** When it last moved. */
  since: number;
  /** When the person is told, if nothing changes. Infinity once there is nothing left to tell. */
  hearsAt: number;
  /** When they were told of this cause. */
  toldAt?: number;
}

/** How long a task may stand still for each cause. Agents get their chance first, and a backlog is no emergency. */
const PATIENCE: Record<Cause, number> = {
  undelivered: HOUR,
  ignored: HOUR,
  left: HOUR,
  dead_end: HOUR,
  halted: HOUR,
  unfinished: DAY,
  unwoken: DAY,
  blocked: 7 * DAY,
};
export const LEAST_PATIENCE = HOUR;

/** Undefined once it has closed. */
export function oversightOf(task: Task, view: BoardView): Oversight | undefined {
  if (!isOpen(task)) return undefined;
  const { holder } = task;
  if (isOnItsWay(task)) return ofLanding(task, view);
  if (task.workflow) return ofWorkflow(task, view);
  if (isPausedStep(task)) return personsTurn(timeOf(task.updatedAt));
  // A workflow deals with its own failed steps.
  if (deadEndOf(task) && !task.step) return watch(task, task.from, "dead_end", lastMoved(task), view);
  if (task.held || task.step?.waits)
    return watch(task, task.step ? WORKFLOW : task.to, "blocked", lastMoved(task), view);

  const isInHand = task.status === "working" && holder !== undefined;
  const run = lookUp(view.board.runs, task.runId ?? (isInHand ? holder.session : undefined));
  if (run || task.runId) return ofRun(task, run, view);
  const duty = dutyOf(task, view);
  const call = task.notices.findLast(({ kind }) => callsToAct(kind));
  if (isInHand && !(duty && call)) return ofHolder(task, holder, view);

  const who = duty ? duty.to : task.to;
  const since = lastMoved(task);
  if (who === HUMAN) return personsTurn(since);
  if (call) return ofCall(task, call, view);
  if (who === WORKFLOW) return watch(task, who, "blocked", since, view);
  if (task.status === "working") return watch(task, who, "left", since, view);
  return watch(task, who, who === null || task.reported?.imported ? "unwoken" : "ignored", since, view);
}

/** A world in which nobody has ever shown life, so that every wait is as short as it can be. */
const deserted = (): BoardView => ({ board: emptyBoard(), now: Number.MAX_SAFE_INTEGER, presence: NO_SIGNS });
let world: BoardView | undefined;

/** The person hears of an open task no sooner than at one of these times, unless its holder is silent for `patienceWithHolder`. */
export function earliestReports(task: Task): number[] {
  const movedAt = timeOf(task.updatedAt);
  const { status, holder, landing } = task;
  const dependsOnProcess = (isOnItsWay(task) && !landing?.hold) || task.workflow || task.runId;
  const isInHand = status === "working" && holder !== undefined;
  if (dependsOnProcess || (isInHand && isRunId(holder.session))) return [movedAt + LEAST_PATIENCE];
  world ??= deserted();
  const { cause, hearsAt } = oversightOf(task, world) as Oversight;
  if (!isInHand || isAnswered(task)) return [hearsAt];
  const { hearsAt: unfinishedAt } = watch(task, holder.name, "unfinished", movedAt, world);
  return cause === "left" ? [unfinishedAt] : [hearsAt, unfinishedAt];
}

/** How long the holder of a working task may be silent before the person hears of that, or the claim expires. */
export function patienceWithHolder(task: Task): number {
  const isNews = toldAtOf(task, "left") === undefined && task.holder?.name !== HUMAN && !isAnswered(task);
  return isNews ? PATIENCE.left : DAY;
}

/** Nothing is wrong with these but their age, so one report does for all that wait for the same name. */
export function isBacklog(cause: Oversight["cause"]): boolean {
  return cause === "unwoken" || cause === "blocked";
}

/** Whether it will stand still unless somebody steps in. That may be plain before the person is due to hear. */
export function isStuck(task: Task, { cause, hearsAt, toldAt }: Oversight, { now }: BoardView): boolean {
  const isOverdue = toldAt !== undefined || hearsAt <= now;
  switch (cause) {
    case "persons_turn":
      return false;
    case "dead_end":
    case "left":
      return true;
    case "undelivered": {
      const call = task.notices.findLast(({ kind }) => callsToAct(kind));
      return isOverdue || call?.alerted === true || (call?.hold !== undefined && call.hold.reason !== "backoff");
    }
    case "ignored":
      // Its sender is told first.
      return isOverdue || (isUnclaimed(task) && task.delivery === "acknowledged" && !task.seenUnclaimedAt);
    case "halted":
      return isOverdue;
    // These may be as they should, which is for the person to say once they have looked.
    case "unfinished":
    case "unwoken":
    case "blocked":
      return task.notices.some(({ stall }) => stall?.cause === cause);
  }
}

function ofCall(task: Task, call: Notice, view: BoardView): Oversight {
  const since = Math.max(timeOf(task.updatedAt), timeOf(call.at));
  if (!call.wake || call.to === null) return watch(task, call.to, "unwoken", since, view);
  // An agent that is working through its queue is given longer.
  const seenAt = timeOf(view.board.agents.get(call.to)?.seenAt);
  const activeAt = call.hold || isFarAhead(seenAt, view) ? 0 : seenAt;
  const latest = since + DAY - PATIENCE.undelivered;
  // So is one that the person has paused.
  const quietSince = call.hold?.reason === "paused" ? latest : Math.min(Math.max(since, activeAt), latest);
  return { ...watch(task, call.to, "undelivered", quietSince, view), since };
}

function ofHolder(task: Task, holder: Holder, view: BoardView): Oversight {
  const seenAt = Math.max(timeOf(holder.since), lastSeen(holder, view));
  const movedAt = timeOf(task.updatedAt);
  const toldAt = toldAtOf(task, "left");
  // A holder that comes and goes is news again only when its claim is about to expire. So is the person's own claim.
  const leftAt = Math.max(seenAt + patienceWithHolder(task), movedAt + LEAST_PATIENCE);
  const unfinished = watch(task, holder.name, "unfinished", movedAt, view);
  if (isGone(holder, view)) {
    const left = { who: holder.name, cause: "left", since: seenAt } as const;
    if (toldAt !== undefined && toldAt >= seenAt) return { ...left, hearsAt: Number.POSITIVE_INFINITY, toldAt };
    return { ...left, hearsAt: toldAt === undefined ? Math.min(leftAt, unfinished.hearsAt) : leftAt };
  }
  const sessions = sessionsOf(holder.name, view).filter(({ id }) => id === (holder.session ?? id));
  const goesAt = Math.max(leftAt, ...sessions.map((session) => goneAt(session, view)));
  return { ...unfinished, hearsAt: Math.min(unfinished.hearsAt, goesAt) };
}

/** A run whose supervisor has died is ended by a rule of its own. */
function ofRun(task: Task, run: Run | undefined, view: BoardView): Oversight {
  const movedAt = timeOf(task.updatedAt);
  if (run && !run.unattended && lifeOfRun(run, view).state !== "suspended")
    return watch(task, run.agent, "unfinished", movedAt, view);
  const beatAt = run ? lastSeen({ name: run.agent, session: run.id }, view) : 0;
  return watch(task, run?.agent ?? task.to, "halted", Math.max(movedAt, beatAt), view);
}

/** A queue of long checks is no fault, for as long as some driver is at work on it. */
function ofLanding(task: Task, view: BoardView): Oversight {
  const { from, landing, updatedAt } = task;
  const since = timeOf(updatedAt);
  if (landing?.hold?.reason === "waits" && from !== HUMAN) return watch(task, from, "ignored", since, view);
  if (landing?.hold) return personsTurn(since);
  const driven = view.board.tasks.where((other) => other.landing?.driver !== undefined, isWatched);
  const isMoving = landing?.behind || driven.some((other) => lifeOfLanding(other, view)?.state === "running");
  return watch(task, SYSTEM, isMoving ? "unfinished" : "halted", since, view);
}

function ofWorkflow(task: Task, view: BoardView): Oversight {
  const { board } = view;
  const workflow = board.workflows.get(task.id);
  if (workflow && (!hasWorkDue(workflow) || lifeOfDriver(workflow, view)?.state === "running"))
    return watch(task, WORKFLOW, "blocked", timeOf(task.updatedAt), view);
  const steps = workflow ? stepTaskIds(workflow).flatMap((id) => board.tasks.get(id) ?? []) : [];
  return watch(task, WORKFLOW, "halted", Math.max(...[task, ...steps].map((one) => timeOf(one.updatedAt))), view);
}

function personsTurn(since: number): Oversight {
  return { who: HUMAN, cause: "persons_turn", since, hearsAt: Number.POSITIVE_INFINITY, toldAt: since };
}

function watch(task: Task, who: string | null, cause: Cause, since: number, view: BoardView): Oversight {
  const toldAt = toldAtOf(task, cause);
  if (toldAt !== undefined) return { who, cause, since, hearsAt: Number.POSITIVE_INFINITY, toldAt };
  return { who, cause, since, hearsAt: isFarAhead(since, view) ? 0 : since + PATIENCE[cause] };
}

/** Whoever imports a board knows what waits on it. */
function toldAtOf({ reported }: Task, cause: Cause): number | undefined {
  const at = reported?.[cause] ?? reported?.imported;
  return at === undefined ? undefined : timeOf(at);
}

/** A time that a wrong clock has given may not come for years. */
export function isFarAhead(time: number, { now }: BoardView): boolean {
  return time > now + 7 * DAY;
}

/** For whoever has seen it, or been told that it is stuck, the wait counts from then. */
function lastMoved({ updatedAt, attempts, notices }: Task): number {
  const seen = attempts?.findLast(({ outcome }) => outcome === "agent_acknowledged");
  return Math.max(timeOf(updatedAt), timeOf(seen?.at), timeOf(notices.find(({ kind }) => kind === "stuck")?.at));
}
