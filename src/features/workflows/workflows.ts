import { BridgeError } from "../../base/errors.ts";
import { LOST_AFTER, SECOND } from "../../base/time.ts";
import { acknowledgements } from "../../board/inbox/inbox.ts";
import { mayAct } from "../../board/model/lifecycle.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import { isPausedStep, stepTaskIds, type WorkflowFacts } from "../../board/model/workflow.ts";
import { lifeOfDriver } from "../../board/runs/liveness.ts";
import { decideChange } from "../../board/tasks/decide.ts";
import { type Context, callerViewOf, dispatch, noteRead, record, scopeOf } from "../../context/context.ts";
import { looks } from "../../context/patience.ts";
import { archivedTasks, taskFinder } from "../../store/board-store.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { ending } from "../../workflows/changes.ts";
import { revokeGrants } from "../../workflows/finish.ts";
import { readSource } from "../../workflows/source.ts";
import { isInHand } from "../items/at-rest.ts";
import { tasksAmong } from "../items/dependencies.ts";
import { requireTask } from "../items/find.ts";
import { awaitRun } from "../runs/await-run.ts";
import { isOffered, type WorkflowFile, workflowFiles } from "./files.ts";

export type WorkflowTask = Task & { workflow: WorkflowFacts };

export interface WorkflowView {
  task: WorkflowTask;
  steps: Task[];
  /** Its driver has died, and a step with it. */
  isInterrupted: boolean;
}

/** By its own id, or by that of one of its steps. */
async function requireWorkflow(context: Context, input: string): Promise<WorkflowTask> {
  const task = await requireTask(context, input, callerViewOf(context));
  if (task.workflow) return task as WorkflowTask;
  if (task.step && Number(task.step.workflow) < Number(task.id)) return requireWorkflow(context, task.step.workflow);
  throw new BridgeError("NOT_FOUND", `Task ${task.id} is no workflow.`, "Run `agentbridge workflow list`.");
}

export async function requireOwnWorkflow(context: Context, input: string): Promise<WorkflowTask> {
  const task = await requireWorkflow(context, input);
  if (mayAct(context.caller.actor.name, "cancel", task)) return task;
  throw new BridgeError("NOT_ALLOWED", `Workflow ${task.id} is that of ${task.from}.`, "Ask the person to do it.");
}

export async function showWorkflow(context: Context, input: string): Promise<WorkflowView> {
  await dispatch(context);
  const task = await requireWorkflow(context, input);
  await noteRead(context, acknowledgements([task], callerViewOf(context)));
  const steps = await tasksAmong(stepTaskIds({ id: task.id, ...task.workflow }), taskFinder(context.store));
  const view = callerViewOf(context);
  const workflow = view.board.workflows.get(task.id);
  const hasGone = workflow !== undefined && lifeOfDriver(workflow, view)?.state === "dead";
  return { task, steps, isInterrupted: hasGone && steps.some(({ status }) => status === "failed") };
}

/** Until it has ended or needs the person, or the time is up. */
export async function awaitWorkflow(
  context: Context,
  input: string,
  seconds: number,
  signal: AbortSignal,
): Promise<WorkflowView> {
  const { store } = context;
  const { id } = await requireWorkflow(context, input);
  const deadline = steadyNow() + seconds * SECOND;
  const isAsking = () =>
    store.state.tasks
      .where(({ step }) => step?.workflow === id)
      .some((step) => step.status === "review_requested" || isPausedStep(step));
  for await (const _ of looks(context, signal, () => deadline)) {
    const own = store.state.tasks.get(id);
    if (!(store.state.workflows.has(id) || (own && isInHand(own))) || isAsking() || steadyNow() >= deadline) break;
    signal.throwIfAborted();
  }
  return showWorkflow(context, id);
}

/** Returns once its runs have ended. */
export async function cancelWorkflow(context: Context, input: string): Promise<WorkflowView> {
  const { id, workflow: facts, status } = await requireOwnWorkflow(context, input);
  const { store, caller } = context;
  await record(context, (view) => {
    const { board } = view;
    const workflow = board.workflows.get(id);
    const own = board.tasks.get(id);
    if (!workflow && own && isOpen(own)) return decideChange(own, { action: "cancel" }, view);
    if (!workflow)
      throw new BridgeError(
        "CONFLICT",
        `Workflow ${id} is ${status} already.`,
        `Run \`agentbridge workflow show ${id}\`.`,
      );
    return { events: ending(workflow, { status: "canceled", reason: `${caller.actor.name} canceled it.` }, board) };
  });
  revokeGrants(facts.copy, context);
  const steps = new Set(stepTaskIds({ id, ...facts }));
  for (const run of [...store.state.runs.values()].filter(({ job }) => steps.has(job?.task ?? ""))) {
    await awaitRun(context, run.id, { timeoutSeconds: (2 * LOST_AFTER) / SECOND });
  }
  return showWorkflow(context, id);
}

export interface Listing {
  files: (WorkflowFile & { description: string })[];
  /** Those in progress first, then the newest. */
  started: WorkflowTask[];
  /** The ids of those that wait for the person before a command. */
  paused: Set<string | undefined>;
}

export async function listWorkflows(context: Context, { all }: { all?: boolean }): Promise<Listing> {
  await noteRead(context);
  const { store } = context;
  const tasks = [...store.state.tasks.where(({ workflow }) => workflow !== undefined), ...(await archivedTasks(store))];
  const started = tasks
    .filter((task): task is WorkflowTask => task.workflow !== undefined)
    .filter(scopeOf(context, all));
  return {
    files: workflowFiles(context)
      .filter((file) => isOffered(file, context))
      .map((file) => ({ ...file, description: descriptionOf(file) })),
    paused: new Set(store.state.tasks.where(isPausedStep).map(({ step }) => step?.workflow)),
    started: started.sort((a, b) => Number(isOpen(b)) - Number(isOpen(a)) || Number(b.id) - Number(a.id)),
  };
}

function descriptionOf({ path }: WorkflowFile): string {
  try {
    return readSource(path).spec.description ?? "";
  } catch {
    return "It has an error, which running it shows.";
  }
}
