import type { Board } from "./board.ts";
import type { EventContext } from "./events.ts";
import { raise } from "./evolve-delivery.ts";
import type { ProcessId } from "./run.ts";
import { isOpen, type Status, type Task } from "./task.ts";
import { keepText, startOf } from "./text.ts";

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
  isSkipped?: true;
  /** The last run that worked on it. */
  run?: string;
}

export type WorkflowEvent =
  | ({ type: "workflow.started"; workflow: string; left: number; driver?: ProcessId } & WorkflowFacts)
  | { type: "workflow.driven"; workflow: string; driver?: ProcessId }
  | { type: "workflow.advanced"; workflow: string; handled?: string; counted?: string; stop?: WorkflowStop }
  | { type: "workflow.ended"; workflow: string }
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
  return task?.step?.waits === true && task.status === "pending" && !task.held;
}

/** Where a step's edits are, if not in the work tree. */
export function worktreeNote({ thread }: Task): string | undefined {
  const note = thread?.findLast(({ kind }) => kind === "worktree");
  return note && startOf(note.body);
}

export function evolveWorkflow(board: Board, event: WorkflowEvent, context: EventContext): void {
  if (event.type === "workflow.started") return void start(board, event, context.machine);
  if (event.type === "step.begun") return void begin(board, event, context);
  const workflow = board.workflows.get(event.workflow);
  if (!workflow) return;
  if (event.type === "workflow.driven") workflow.driver = event.driver ?? undefined;
  else if (event.type === "workflow.ended") board.workflows.delete(workflow.id);
  else {
    const { handled, counted, stop } = event;
    workflow.due = workflow.due.filter((task) => task !== handled);
    if (counted) workflow.counts = { ...workflow.counts, [counted]: (workflow.counts[counted] ?? 0) + 1 };
    workflow.stop ??= stop ?? undefined;
  }
}

/** Also when it is resumed, which gives every step its retries and rounds again. */
function start(board: Board, event: Extract<WorkflowEvent, { type: "workflow.started" }>, machine?: string): void {
  const { workflow: id, name, copy, steps, left, driver } = event;
  const own = board.tasks.get(id);
  if (!own) return;
  Object.assign(own, { workflow: { name, copy, steps }, status: "working", notices: [], reported: undefined });
  // A step that has ended may still have to be sent round its loop.
  const due = new Set(board.workflows.get(id)?.due.filter((task) => task !== id));
  for (const task of stepTaskIds({ id, steps }).flatMap((step) => board.tasks.get(step) ?? [])) {
    if (!task.step) Object.assign(task, { step: { workflow: id, waits: true }, notices: [] });
    if (isReadyStep(task)) due.add(task.id);
  }
  board.workflows.set(id, { id, name, copy, steps, left, driver, machine, due: [...due], counts: {} });
}

function begin(board: Board, event: Extract<WorkflowEvent, { type: "step.begun" }>, context: EventContext): void {
  const task = board.tasks.get(event.task);
  if (!task?.step) return;
  const { seq, offset, at } = context;
  task.step = { ...task.step, waits: undefined, isSkipped: event.how === "skipped" || undefined };
  Object.assign(task, {
    to: event.to,
    updatedAt: at,
    reported: undefined,
    body: keepText(event.body, { seq, offset, event: context.event }),
  });
  const workflow = board.workflows.get(task.step.workflow);
  if (workflow) workflow.due = workflow.due.filter((id) => id !== task.id);
  if (event.how === "delivered") raise(task, { kind: "task", to: event.to, wake: true }, context);
}

/** Sees every change of a task's status, and every release of a step, and notes what its workflow has to look at. */
export function noteProgress(board: Board, task: Task, before: Status): void {
  const workflow = board.workflows.get(task.step?.workflow ?? task.id);
  if (!workflow) return;
  if (task.step) workflow.left += Number(before === "completed") - Number(task.status === "completed");
  const isRefused = task.to === WORKFLOW && task.status === "changes_requested";
  const isDue = !isOpen(task) || isRefused || isReadyStep(task);
  if (isDue && !workflow.due.includes(task.id)) workflow.due.push(task.id);
}
