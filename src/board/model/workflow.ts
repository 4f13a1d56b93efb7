import { startOf } from "../../base/text.ts";
import type { Board } from "./board.ts";
import type { ProcessId } from "./run.ts";
import type { Task } from "./task.ts";

/** The assignee of a workflow's own task, and of the steps that no agent does. Nothing is delivered to it. */
export const WORKFLOW = "workflow";
export const MAX_STEPS = 2000;

/** What a workflow's own task has. Its steps are the tasks with the next ids. */
export interface WorkflowFacts {
  name: string;
  /** The folder beside `config.json` that has its file. */
  copy: string;
  steps: number;
}

/** A workflow in progress. Its id is that of its own task. */
export interface Workflow extends WorkflowFacts {
  id: string;
  /** Its tasks that have become ready, or have ended, since it was last seen to. */
  due: string[];
  /** The commit since which its next step has waited for room. */
  queuedAt?: number;
  /** How many steps are not complete. */
  left: number;
  /** The retries and rounds that have been used. */
  counts: Record<string, number>;
  /** The process that sees to it. Without one, any courier does. */
  driver?: ProcessId;
  /** Set if it was started on another, which alone has its file. */
  machine?: string;
  /** It starts no more steps, and ends once its runs have. */
  stop?: WorkflowStop;
}

export interface WorkflowStop {
  status: "failed" | "canceled";
  reason: string;
  /** The work itself has failed, and was not merely interrupted. */
  isFinal?: boolean;
}

export interface StepFacts {
  workflow: string;
  /** Its text is not filled in yet, so nobody may take it. */
  waits?: true;
  /** Its condition was not met, or the workflow ended before its turn. */
  isSkipped?: true;
  /** It is a command that may not run until the person resumes the workflow. */
  isPaused?: true;
  /** It has failed, and counts as complete only because it is optional. */
  isExcused?: true;
  loop?: Loop;
  /** The last run that worked on it. */
  run?: string;
}

/** The task that a step goes back to, and how often it may. */
export interface Loop {
  to: string;
  max: number;
}

export type WorkflowEvent =
  | ({
      type: "workflow.started";
      workflow: string;
      left: number;
      driver?: ProcessId;
      loops?: (Loop & { from: string })[];
    } & WorkflowFacts)
  | { type: "workflow.driven"; workflow: string; driver?: ProcessId }
  | { type: "workflow.advanced"; workflow: string; handled?: string; counted?: string; stop?: WorkflowStop }
  | { type: "workflow.ended"; workflow: string }
  | { type: "step.paused"; task: string; body: string }
  | { type: "step.begun"; task: string; to: string; body: string; how?: "delivered" | "skipped" };

export function stepTaskId(workflow: string, index: number): string {
  return String(Number(workflow) + 1 + index);
}

export function stepTaskIds({ id, steps }: { id: string; steps: number }): string[] {
  return Array.from({ length: steps }, (_, index) => stepTaskId(id, index));
}

/** Whether it needs a driver now. */
export function hasWorkDue({ due, stop, left }: Workflow): boolean {
  return due.length > 0 || stop !== undefined || left <= 0;
}

export function isReadyStep(task: Task | undefined): boolean {
  return task?.step?.waits === true && task.status === "pending" && !task.held && !task.step.isPaused;
}

export function hasCode(workflow: Task | undefined): boolean {
  return Boolean(workflow?.runWorktree || workflow?.landing?.round);
}

/** Whether it is a step whose change is that of its workflow. */
export function sharesCode({ step, landing }: Task, { tasks }: Board): boolean {
  return step !== undefined && !landing && hasCode(tasks.get(step.workflow));
}

export function isPausedStep({ step, status, held }: Pick<Task, "step" | "status" | "held">): boolean {
  return step?.isPaused === true && status === "pending" && !held;
}

/** Where a step's edits are, if not in the work tree. */
export function worktreeNote({ thread }: Task): string | undefined {
  const note = thread?.findLast(({ kind }) => kind === "worktree");
  return note && startOf(note.body);
}
