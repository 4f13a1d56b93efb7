import { BridgeError } from "../board/errors.ts";
import { acknowledgements } from "../board/inbox.ts";
import { mayAct } from "../board/lifecycle.ts";
import { lifeOfDriver } from "../board/liveness.ts";
import { isOpen, type Task } from "../board/task.ts";
import { LOST_AFTER, SECOND } from "../board/time.ts";
import { stepTaskIds, type WorkflowFacts } from "../board/workflow.ts";
import { steadyNow } from "../runs/awake-clock.ts";
import { archivedTasks, taskFinder } from "../store/board-store.ts";
import { ending } from "../workflows/changes.ts";
import { revokeGrants } from "../workflows/finish.ts";
import { readSource } from "../workflows/source.ts";
import { awaitRun } from "./await-run.ts";
import { type Bridge, dispatch, noteRead, record, scopeOf, situationOf } from "./bridge.ts";
import { tasksAmong } from "./dependencies.ts";
import { requireTask } from "./find.ts";
import { looks } from "./patience.ts";
import { isOffered, type WorkflowFile, workflowFiles } from "./workflow-files.ts";

export type WorkflowTask = Task & { workflow: WorkflowFacts };

export interface WorkflowView {
  task: WorkflowTask;
  steps: Task[];
  /** Its driver has died, and a step with it. */
  isInterrupted: boolean;
}

/** By its own id, or by that of one of its steps. */
async function requireWorkflow(bridge: Bridge, input: string): Promise<WorkflowTask> {
  const task = await requireTask(bridge, input, situationOf(bridge));
  if (task.workflow) return task as WorkflowTask;
  if (task.step && Number(task.step.workflow) < Number(task.id)) return requireWorkflow(bridge, task.step.workflow);
  throw new BridgeError("NOT_FOUND", `Task ${task.id} is no workflow.`, "Run `agentbridge workflow list`.");
}

export async function requireOwnWorkflow(bridge: Bridge, input: string): Promise<WorkflowTask> {
  const task = await requireWorkflow(bridge, input);
  if (mayAct(bridge.caller.actor.name, "cancel", task)) return task;
  throw new BridgeError("NOT_ALLOWED", `Workflow ${task.id} is that of ${task.from}.`, "Ask the person to do it.");
}

export async function showWorkflow(bridge: Bridge, input: string): Promise<WorkflowView> {
  await dispatch(bridge);
  const task = await requireWorkflow(bridge, input);
  await noteRead(bridge, acknowledgements([task], situationOf(bridge)));
  const steps = await tasksAmong(stepTaskIds({ id: task.id, ...task.workflow }), taskFinder(bridge.store));
  const world = situationOf(bridge);
  const workflow = world.board.workflows.get(task.id);
  const hasGone = workflow !== undefined && lifeOfDriver(workflow, world)?.state === "dead";
  return { task, steps, isInterrupted: hasGone && steps.some(({ status }) => status === "failed") };
}

/** Until it has ended or needs the person, or the time is up. */
export async function awaitWorkflow(
  bridge: Bridge,
  input: string,
  seconds: number,
  signal: AbortSignal,
): Promise<WorkflowView> {
  const { store } = bridge;
  const { id } = await requireWorkflow(bridge, input);
  const deadline = steadyNow() + seconds * SECOND;
  const isAsking = () =>
    store.state.tasks.where(({ step, status }) => step?.workflow === id && status === "review_requested").length > 0;
  for await (const _ of looks(bridge, signal, () => deadline)) {
    if (!store.state.workflows.has(id) || isAsking() || steadyNow() >= deadline) break;
    signal.throwIfAborted();
  }
  return showWorkflow(bridge, id);
}

/** Returns once its runs have ended. */
export async function cancelWorkflow(bridge: Bridge, input: string): Promise<WorkflowView> {
  const { id, workflow: facts, status } = await requireOwnWorkflow(bridge, input);
  const { store, caller } = bridge;
  await record(bridge, ({ board }) => {
    const workflow = board.workflows.get(id);
    if (!workflow)
      throw new BridgeError(
        "CONFLICT",
        `Workflow ${id} is ${status} already.`,
        `Run \`agentbridge workflow show ${id}\`.`,
      );
    return { events: ending(workflow, { status: "canceled", reason: `${caller.actor.name} canceled it.` }, board) };
  });
  revokeGrants(facts.copy, bridge);
  const steps = new Set(stepTaskIds({ id, ...facts }));
  for (const run of [...store.state.runs.values()].filter(({ job }) => steps.has(job?.task ?? ""))) {
    await awaitRun(bridge, run.id, { timeoutSeconds: (2 * LOST_AFTER) / SECOND });
  }
  return showWorkflow(bridge, id);
}

export interface Listing {
  files: (WorkflowFile & { description: string })[];
  /** Those in progress first, then the newest. */
  started: WorkflowTask[];
}

export async function listWorkflows(bridge: Bridge, { all }: { all?: boolean }): Promise<Listing> {
  await noteRead(bridge);
  const { store } = bridge;
  const tasks = [...store.state.tasks.where(({ workflow }) => workflow !== undefined), ...(await archivedTasks(store))];
  const started = tasks
    .filter((task): task is WorkflowTask => task.workflow !== undefined)
    .filter(scopeOf(bridge, all));
  return {
    files: workflowFiles(bridge)
      .filter((file) => isOffered(file, bridge))
      .map((file) => ({ ...file, description: descriptionOf(file) })),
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
