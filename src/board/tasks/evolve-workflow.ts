import { HUMAN } from "../../base/names.ts";
import { keepText } from "../../base/text.ts";
import { raise } from "../inbox/evolve-delivery.ts";
import type { Board } from "../model/board.ts";
import type { EventContext } from "../model/events.ts";
import { isOpen, type Status, type Task } from "../model/task.ts";
import type { WorkflowEvent } from "../model/workflow.ts";
import { isReadyStep, stepTaskIds, WORKFLOW } from "../model/workflow.ts";
import { applyMove } from "./move.ts";

export function evolveWorkflow(board: Board, event: WorkflowEvent, context: EventContext): void {
  if (event.type === "workflow.started") return void start(board, event, context);
  if (event.type === "step.begun") return void begin(board, event, context);
  if (event.type === "step.paused") return void pause(board, event, context);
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
function start(
  board: Board,
  event: Extract<WorkflowEvent, { type: "workflow.started" }>,
  { machine, seq }: EventContext,
): void {
  const { workflow: id, name, copy, steps, left, driver, loops = [] } = event;
  const own = board.tasks.get(id);
  if (!own) return;
  applyMove(own, "startWorkflow");
  Object.assign(own, { workflow: { name, copy, steps }, notices: [], reported: undefined });
  // A step that has ended may still have to be sent round its loop.
  const due = new Set(board.workflows.get(id)?.due.filter((task) => task !== id));
  for (const task of stepTaskIds({ id, steps }).flatMap((step) => board.tasks.get(step) ?? [])) {
    if (!task.step) Object.assign(task, { step: { workflow: id, waits: true }, notices: [] });
    else if (task.step.isPaused) Object.assign(task, { step: { ...task.step, isPaused: undefined }, notices: [] });
    if (isReadyStep(task)) due.add(task.id);
  }
  for (const { from, ...loop } of loops) {
    const task = board.tasks.get(from);
    if (task?.step) task.step = { ...task.step, loop };
  }
  board.workflows.set(id, { id, name, copy, steps, left, driver, machine, due: [...due], queuedAt: seq, counts: {} });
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
  // Its next step goes to the back of the queue, so that a wide workflow cannot keep other work out.
  if (workflow) Object.assign(workflow, { due: workflow.due.filter((id) => id !== task.id), queuedAt: seq });
  if (event.how === "delivered") raise(task, { kind: "task", to: event.to, wake: true }, context);
}

function pause(board: Board, event: Extract<WorkflowEvent, { type: "step.paused" }>, context: EventContext): void {
  const task = board.tasks.get(event.task);
  const workflow = board.workflows.get(task?.step?.workflow ?? "");
  if (!task?.step || !workflow) return;
  const { actor, seq, offset, at } = context;
  const body = keepText(event.body, { seq, offset, event: context.event });
  task.thread = [...(task.thread ?? []), { kind: "held", by: actor.name, at, body }];
  task.step = { ...task.step, isPaused: true };
  task.updatedAt = at;
  workflow.due = workflow.due.filter((id) => id !== task.id);
  raise(task, { kind: "held", to: HUMAN, entry: task.thread.length - 1, wake: true }, context);
}

/** Sees every change of a task's status, and every release of a step, and notes what its workflow has to look at. */
export function noteProgress(board: Board, task: Task, before: Status, { seq }: EventContext): void {
  const workflow = board.workflows.get(task.step?.workflow ?? task.id);
  if (task.step?.waits && task.status === "canceled" && !workflow) task.step = { ...task.step, isSkipped: true };
  if (task.step && before === "failed" && task.status === "completed") task.step = { ...task.step, isExcused: true };
  if (!workflow) return;
  if (task.step) workflow.left += Number(before === "completed") - Number(task.status === "completed");
  const isRefused = task.to === WORKFLOW && task.status === "changes_requested";
  const isDue = !isOpen(task) || isRefused || isReadyStep(task);
  if (isDue && workflow.due.length === 0) workflow.queuedAt = seq;
  if (isDue && !workflow.due.includes(task.id)) workflow.due.push(task.id);
}
