// Whether a run's supervisor or a workflow's driver is alive. The system's word counts, whatever the clock says. Only a
// process that cannot be seen from here is judged by its heartbeat.

import { LOST_AFTER, LOST_ELSEWHERE_AFTER } from "../../base/time.ts";
import { landingSession } from "../model/landing.ts";
import { lastSeen, type ProcessState } from "../model/presence.ts";
import type { ProcessId, Run } from "../model/run.ts";
import type { Task } from "../model/task.ts";
import type { BoardView } from "../model/view.ts";
import type { Workflow } from "../model/workflow.ts";

export interface Life {
  /** `silent` is only a suspicion, as a sleep or a change of the clock also ages a heartbeat. */
  state: Exclude<ProcessState, "unknown"> | "silent";
  /** Its last heartbeat, where that was all there was to go by. */
  beatAt?: number;
  /** From when it is worth another look. */
  lookAt: number;
}

export function lifeOfRun({ id, agent, supervisor, machine }: Run, view: BoardView): Life {
  const lastBeat = () => lastSeen({ name: agent, session: id }, view);
  if (!machine || !view.isShared) return lifeOf(supervisor, lastBeat, view);
  const beatAt = lastBeat();
  const lookAt = beatAt + LOST_ELSEWHERE_AFTER;
  return { state: lookAt <= view.now ? "silent" : "running", beatAt, lookAt };
}

/** Undefined while it has no driver on this machine. */
export function lifeOfDriver({ id, driver, machine }: Workflow, view: BoardView): Life | undefined {
  return driver && !machine
    ? lifeOf(driver, () => view.presence.ofSession({ id: driverSession(id) }).at, view)
    : undefined;
}

/** Undefined while no process on this machine sees to its code. */
export function lifeOfLanding({ id, landing }: Task, view: BoardView): Life | undefined {
  return landing?.driver && lifeOf(landing.driver, () => view.presence.ofSession({ id: landingSession(id) }).at, view);
}

/** The id under which a driver's heartbeat is kept. */
export function driverSession(workflow: string): string {
  return `workflow ${workflow}`;
}

function lifeOf(process: ProcessId | undefined, lastBeat: () => number, { presence, now }: BoardView): Life {
  const state = process ? presence.stateOf(process) : "unknown";
  if (state !== "unknown") return { state, lookAt: state === "dead" ? 0 : now + LOST_AFTER };
  const beatAt = lastBeat();
  // A heartbeat from the future is one from before the clock went back.
  if (Math.abs(now - beatAt) < LOST_AFTER) return { state: "running", beatAt, lookAt: beatAt + LOST_AFTER };
  if (process && presence.isSuspended(process)) return { state: "suspended", lookAt: now + LOST_AFTER };
  return { state: "silent", beatAt, lookAt: 0 };
}
