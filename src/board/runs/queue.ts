// The one order in which work gets a place among the runs, whether it was sent, asked or is a workflow's step.

import type { Board } from "../model/board.ts";
import type { Run } from "../model/run.ts";
import { PRIORITIES, type Priority } from "../model/task.ts";
import type { BoardView } from "../model/view.ts";
import { isReadyStep, type Workflow } from "../model/workflow.ts";
import { lifeOfDriver, lifeOfRun } from "./liveness.ts";

export interface RunLimits {
  total: number;
  of(agent: string): number;
}

/** Work that could start if there were room. */
export interface Waiting {
  /** Of its run, or else of its task or its workflow. */
  id: string;
  agent: string;
  priority: Priority;
  /** The commit from which it has waited. */
  since: number;
}

/** Most urgent first, and then in the order in which they came. */
export function byTurn(a: Omit<Waiting, "id" | "agent">, b: Omit<Waiting, "id" | "agent">): number {
  return PRIORITIES.indexOf(b.priority) - PRIORITIES.indexOf(a.priority) || a.since - b.since;
}

/** Those that may start now. One whose agent is at its own limit keeps nobody behind it waiting. */
export function startingNow(waiting: Waiting[], board: Board, limits: RunLimits): Set<Waiting> {
  const taken = placesTaken(board);
  const starting = new Set<Waiting>();
  for (const one of waiting.toSorted(byTurn)) {
    if (!fits(one.agent, taken, limits)) continue;
    taken.push(one.agent);
    starting.add(one);
  }
  return starting;
}

/** Whether there is a free place for this agent, whoever's turn it is. */
export function hasRoomFor(agent: string, board: Board, limits: RunLimits): boolean {
  return fits(agent, placesTaken(board), limits);
}

function fits(agent: string, taken: string[], limits: RunLimits): boolean {
  return taken.length < limits.total && taken.filter((other) => other === agent).length < limits.of(agent);
}

function placesTaken(board: Board): string[] {
  const runs = [...board.runs.values()].filter(({ machine }) => !machine);
  // A run that waits for its children gives them its place, or they could wait for each other for ever.
  const parents = new Set(runs.filter((run) => !isHeldBack(run, board)).map(({ parent }) => parent));
  return runs.filter((run) => !run.queued && !parents.has(run.id)).map((run) => run.agent);
}

/**
 * The queued runs and the workflows' next steps, but for those with the id `except`. What has no process that could
 * start it, as after Ctrl-Z, keeps nobody waiting.
 */
export function waitingOnBoard(view: BoardView, except?: string): Waiting[] {
  const { board } = view;
  // One that waits for quota may do so for hours, and keeps no place meanwhile.
  const runs = [...board.runs.values()]
    .filter((run) => run.queued && run.id !== except && !run.machine && !run.unattended && !run.canceled)
    .filter((run) => !run.job?.quotaWaitSeconds && !run.hold && !isHeldBack(run, board))
    .filter((run) => lifeOfRun(run, view).state === "running");
  const workflows = [...board.workflows.values()]
    .filter((workflow) => workflow.id !== except && workflow.due.length > 0 && !workflow.stop)
    .filter((workflow) => lifeOfDriver(workflow, view)?.state === "running");
  return [...runs.map((run) => waitingRun(run, board)), ...workflows.flatMap((one) => nextSteps(one, board))];
}

export function waitingRun({ id, agent, job, queuedAt }: Run<unknown>, board: Board): Waiting {
  const { priority = "normal" } = (job && board.tasks.get(job.task)) ?? {};
  return { id, agent, priority, since: queuedAt ?? Number(id.slice("run-".length)) };
}

export function waitingStep({ id, queuedAt = 0 }: Workflow, agent: string): Waiting {
  return { id, agent, priority: "normal", since: queuedAt };
}

/** One for each agent, since a workflow begins its steps one after the other. */
function nextSteps(workflow: Workflow, board: Board): Waiting[] {
  const ready = workflow.due.map((id) => board.tasks.get(id)).filter(isReadyStep);
  return [...new Set(ready.flatMap((task) => task?.to ?? []))].map((agent) => waitingStep(workflow, agent));
}

/** Whether a run has yet to begin, and its task waits for others. */
export function isHeldBack({ id, job, canceled }: Run, board: Board): boolean {
  const task = job && board.tasks.get(job.task);
  return !canceled && task?.runId === id && task.held !== undefined;
}
