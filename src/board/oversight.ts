// Every open task has someone who must act, and a time at which the person hears if they have not. This is that rule.
import { deadEndOf } from "./dependencies.ts";
import { dutyOf } from "./duty.ts";
import { lifeOfDriver, lifeOfRun } from "./liveness.ts";
import { goneAt, isGone, lastSeen, sessionsOf } from "./presence.ts";
import type { Run } from "./run.ts";
import type { World } from "./situation.ts";
import { type Cause, callsToAct, type Holder, HUMAN, isOpen, isUnclaimed, type Notice, type Task } from "./task.ts";
import { DAY, HOUR, timeOf } from "./time.ts";
import { hasWorkDue, stepTaskIds, WORKFLOW } from "./workflow.ts";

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
export function oversightOf(task: Task, world: World): Oversight | undefined {
  if (!isOpen(task)) return undefined;
  const { holder } = task;
  if (task.workflow) return ofWorkflow(task, world);
  // A workflow deals with its own failed steps.
  if (deadEndOf(task) && !task.step) return watch(task, task.from, "dead_end", lastMoved(task), world);
  if (task.held || task.step?.waits)
    return watch(task, task.step ? WORKFLOW : task.to, "blocked", lastMoved(task), world);

  const isInHand = task.status === "working" && holder !== undefined;
  const run = world.board.runs.get(task.job ?? (isInHand ? (holder.session ?? "") : ""));
  if (run || task.job) return ofRun(task, run, world);
  const duty = dutyOf(task, world);
  const call = task.notices.findLast(({ kind }) => callsToAct(kind));
  if (isInHand && !(duty && call)) return ofHolder(task, holder, world);

  const who = duty ? duty.to : task.to;
  const since = lastMoved(task);
  if (who === HUMAN) return { who, cause: "persons_turn", since, hearsAt: Number.POSITIVE_INFINITY, toldAt: since };
  if (call) return ofCall(task, call, world);
  if (who === WORKFLOW) return watch(task, who, "blocked", since, world);
  if (task.status === "working") return watch(task, who, "left", since, world);
  return watch(task, who, who === null || task.reported?.imported ? "unwoken" : "ignored", since, world);
}

/** Nothing is wrong with these but their age, so one report does for all that wait for the same name. */
export function isBacklog(cause: Oversight["cause"]): boolean {
  return cause === "unwoken" || cause === "blocked";
}

/** Whether it will stand still unless somebody steps in. That may be plain before the person is due to hear. */
export function isStuck(task: Task, { cause, hearsAt, toldAt }: Oversight, { now }: World): boolean {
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

function ofCall(task: Task, call: Notice, world: World): Oversight {
  const since = Math.max(timeOf(task.updatedAt), timeOf(call.at));
  if (!call.wake || call.to === null) return watch(task, call.to, "unwoken", since, world);
  // An agent that is working through its queue is given longer.
  const activeAt = call.hold ? 0 : timeOf(world.board.agents.get(call.to)?.seenAt);
  const quietSince = Math.min(Math.max(since, activeAt), since + DAY - PATIENCE.undelivered);
  return { ...watch(task, call.to, "undelivered", quietSince, world), since };
}

function ofHolder(task: Task, holder: Holder, world: World): Oversight {
  const seenAt = Math.max(timeOf(holder.since), lastSeen(holder, world));
  const movedAt = timeOf(task.updatedAt);
  const toldAt = toldAtOf(task, "left");
  // A holder that comes and goes is news again only when its claim is about to expire. So is the person's own claim.
  const patience = toldAt === undefined && holder.name !== HUMAN ? PATIENCE.left : DAY;
  const leftAt = Math.max(seenAt + patience, movedAt + LEAST_PATIENCE);
  const unfinished = watch(task, holder.name, "unfinished", movedAt, world);
  if (isGone(holder, world)) {
    const left = { who: holder.name, cause: "left", since: seenAt } as const;
    if (toldAt !== undefined && toldAt >= seenAt) return { ...left, hearsAt: Number.POSITIVE_INFINITY, toldAt };
    return { ...left, hearsAt: toldAt === undefined ? Math.min(leftAt, unfinished.hearsAt) : leftAt };
  }
  const sessions = sessionsOf(holder.name, world).filter(({ id }) => id === (holder.session ?? id));
  const goesAt = Math.max(leftAt, ...sessions.map((session) => goneAt(session, world)));
  return { ...unfinished, hearsAt: Math.min(unfinished.hearsAt, goesAt) };
}

/** A run whose supervisor has died is ended by a rule of its own. */
function ofRun(task: Task, run: Run | undefined, world: World): Oversight {
  const movedAt = timeOf(task.updatedAt);
  if (run && !run.unattended && lifeOfRun(run, world).state !== "suspended")
    return watch(task, run.agent, "unfinished", movedAt, world);
  const beatAt = run ? lastSeen({ name: run.agent, session: run.id }, world) : 0;
  return watch(task, run?.agent ?? task.to, "halted", Math.max(movedAt, beatAt), world);
}

function ofWorkflow(task: Task, world: World): Oversight {
  const { board } = world;
  const workflow = board.workflows.get(task.id);
  if (workflow && (!hasWorkDue(workflow) || lifeOfDriver(workflow, world)?.state === "running"))
    return watch(task, WORKFLOW, "blocked", timeOf(task.updatedAt), world);
  const steps = workflow ? stepTaskIds(workflow).flatMap((id) => board.tasks.get(id) ?? []) : [];
  return watch(task, WORKFLOW, "halted", Math.max(...[task, ...steps].map((one) => timeOf(one.updatedAt))), world);
}

function watch(task: Task, who: string | null, cause: Cause, since: number, world: World): Oversight {
  const toldAt = toldAtOf(task, cause);
  if (toldAt !== undefined) return { who, cause, since, hearsAt: Number.POSITIVE_INFINITY, toldAt };
  return { who, cause, since, hearsAt: isFarAhead(since, world) ? 0 : since + PATIENCE[cause] };
}

/** Whoever imports a board knows what waits on it. */
function toldAtOf({ reported }: Task, cause: Cause): number | undefined {
  const at = reported?.[cause] ?? reported?.imported;
  return at === undefined ? undefined : timeOf(at);
}

/** A time that a wrong clock has given may not come for years. */
function isFarAhead(time: number, { now }: World): boolean {
  return time > now + 7 * DAY;
}

/** For whoever has seen it, or been told that it is stuck, the wait counts from then. */
function lastMoved({ updatedAt, attempts, notices }: Task): number {
  const seen = attempts?.findLast(({ outcome }) => outcome === "agent_acknowledged");
  return Math.max(timeOf(updatedAt), timeOf(seen?.at), timeOf(notices.find(({ kind }) => kind === "stuck")?.at));
}
