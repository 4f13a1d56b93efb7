// Dependencies say which step is ready, and the limits on runs when it may start. This only does what they call for.
import { messageOf, toBridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { MAX_TEXT_BYTES } from "../board/input.ts";
import type { Job, Run } from "../board/run.ts";
import { hasRoomFor } from "../board/run-rules.ts";
import { isOpen, SYSTEM, type Task } from "../board/task.ts";
import { shorten } from "../board/text.ts";
import { isReadyStep, type Workflow } from "../board/workflow.ts";
import { record, type Supervisor, thisProcess } from "../runs/attend.ts";
import { carryOutJob } from "../runs/job.ts";
import { runLimits } from "../settings/config.ts";
import { findTask } from "../store/board-store.ts";
import { type Beginning, beginningOf, runnerOfStep } from "./begin.ts";
import { type Ending, ending, move } from "./changes.ts";
import type { Flow, Progress } from "./flow.ts";
import { type Graph, graphOf, type Step } from "./graph.ts";
import { render } from "./render.ts";
import { type Move, NOT_BEGUN, settle } from "./settle.ts";
import { changeStarted, readCopy, readStarted } from "./started.ts";

export interface Driving {
  /** Set for a command that waits for the end, and prints it. A courier leaves once it has nothing to do. */
  onProgress?(progress: Progress): void;
  /** Spares reading the copy that was just written. */
  graph?: Graph;
}

/** Sees to a workflow whose driver this process is. `supervisor.signal` cancels it. */
export async function drive(id: string, supervisor: Supervisor, { onProgress, graph }: Driving = {}): Promise<void> {
  const { store, signal } = supervisor;
  const current = () => store.state.workflows.get(id);
  const flow = await openFlow(id, supervisor, graph, onProgress);
  if (!flow) return;
  const watcher = await store.watch();
  signal.addEventListener("abort", watcher.poke);
  const underWay = new Set<Promise<unknown>>();
  const track = (work: Promise<unknown>) => {
    const done: Promise<unknown> = work.catch(() => {}).then(() => underWay.delete(done) && watcher.poke());
    underWay.add(done);
  };
  try {
    while (store.hasFolder()) {
      await store.refresh();
      const workflow = current();
      if (!workflow) break;
      if (signal.aborted && !workflow.stop) {
        const stop = { status: "canceled", reason: `It was canceled, as ${signal.reason}.` } as const;
        await record(supervisor, () => [{ type: "workflow.advanced", workflow: id, stop }]);
      } else if (isMine(workflow) && (await advance(workflow, flow, track, onProgress !== undefined))) {
        await supervisor.tend?.();
      } else if (underWay.size === 0 && (onProgress ? signal.aborted && !isMine(workflow) : await letGo(flow))) {
        break;
      } else {
        await supervisor.tend?.();
        await watcher.changed();
      }
    }
  } finally {
    signal.removeEventListener("abort", watcher.poke);
    await Promise.all(underWay);
    await watcher.close();
  }
}

function isMine({ driver }: Workflow): boolean {
  const { pid, pidSpace } = thisProcess();
  return driver?.pid === pid && driver.pidSpace === pidSpace;
}

async function openFlow(
  id: string,
  supervisor: Supervisor,
  known?: Graph,
  report: Flow["report"] = () => {},
): Promise<Flow | undefined> {
  const { copy = "", steps } = supervisor.store.state.workflows.get(id) ?? {};
  try {
    const started = readStarted(copy, supervisor.paths);
    const graph = known ?? graphOf(readCopy(copy, started, supervisor.paths), started.givens);
    if (graph.steps.length !== steps) throw new Error("Its saved copy has another number of steps now.");
    return { id, copy, graph, started, supervisor, report };
  } catch (error) {
    await finish(id, { status: "failed", reason: messageOf(error) }, supervisor);
    return undefined;
  }
}

/** Returns whether this process is no longer its driver. */
async function letGo({ id, supervisor }: Flow): Promise<boolean> {
  const isHeld = () => {
    const workflow = supervisor.store.state.workflows.get(id);
    return workflow && isMine(workflow) ? workflow : undefined;
  };
  const isIdle = (workflow: Workflow | undefined) => workflow?.due.length === 0 && !workflow.stop;
  if (isIdle(isHeld()))
    await record(supervisor, () => (isIdle(isHeld()) ? [{ type: "workflow.driven", workflow: id }] : []));
  return !isHeld();
}

/** Does one thing, and returns whether there was one. Ends come first, as one may send a ready step back to wait. */
async function advance(
  workflow: Workflow,
  flow: Flow,
  track: (work: Promise<unknown>) => void,
  isAwaited: boolean,
): Promise<boolean> {
  const { store, config } = flow.supervisor;
  const board = store.state;
  const stepOf = (task: string) => flow.graph.steps[Number(task) - Number(flow.id) - 1];
  const ended = workflow.due.find((task) => !isReadyStep(board.tasks.get(task)));
  if (ended) {
    await commit(ended, stepOf(ended), flow, (task, step, fresh) => moveAfter(task, step, fresh, flow));
    return true;
  }
  if (workflow.stop || workflow.left <= 0) {
    const isBusy = [...board.runs.values()].some(
      ({ job }) => job && board.tasks.get(job.task)?.step?.workflow === flow.id,
    );
    const isToWait = isBusy && workflow.stop?.status === "failed";
    if (!isToWait)
      await finish(flow.id, { ...(await endOf(workflow, flow)), quiet: isAwaited || undefined }, flow.supervisor);
    return !isToWait;
  }

  const room = new Map<string, boolean>();
  for (const id of workflow.due) {
    const [step, task] = [stepOf(id), board.tasks.get(id)];
    const agent = step && runnerOfStep(step, flow);
    if (agent && !room.has(agent)) room.set(agent, hasRoomFor({ id: "", agent }, board, runLimits(config)));
    if (!step || !task || (agent && !room.get(agent))) continue;
    await begin(step, task, flow, track);
    return true;
  }
  return false;
}

function moveAfter(
  task: Task | undefined,
  step: Step | undefined,
  workflow: Workflow,
  flow: Flow,
): Promise<Move> | Move {
  const seenTo = { type: "workflow.advanced", workflow: flow.id } as const;
  if (task?.id === flow.id && !isOpen(task)) {
    return {
      events: [{ ...seenTo, handled: task.id, stop: { status: "canceled", reason: "Its task was canceled." } }],
    };
  }
  const hasEnded = task && (!isOpen(task) || task.status === "changes_requested");
  return step && hasEnded ? settle(step, task, workflow, flow) : { events: [] };
}

/** Decides again on the newest state. A task that needs nothing is merely no longer due. */
async function commit(
  id: string,
  step: Step | undefined,
  flow: Flow,
  decide: (task: Task | undefined, step: Step | undefined, workflow: Workflow) => Promise<Move> | Move,
): Promise<void> {
  const { store } = flow.supervisor;
  const { progress } = await store.commit(async () => {
    const workflow = store.state.workflows.get(flow.id);
    const task = await findTask(store, id);
    const isStale = !workflow?.due.includes(id) || !isMine(workflow) || isReadyStep(task);
    const { events, progress }: Move = isStale || !workflow ? { events: [] } : await decide(task, step, workflow);
    const dropped: BoardEvent[] = isStale ? [] : [{ type: "workflow.advanced", workflow: flow.id, handled: id }];
    return { actor: { name: SYSTEM }, events: events.length > 0 ? events : dropped, progress };
  });
  if (progress && step) flow.report({ step: step.name, task: id, ...progress });
}

async function begin(step: Step, task: Task, flow: Flow, track: (work: Promise<unknown>) => void): Promise<void> {
  const { supervisor } = flow;
  const { store, config } = supervisor;
  const version = task.thread?.length;
  const { events, run, grant, progress } = await beginningOf(step, task, flow).catch((thrown): Beginning => {
    const { message, next } = toBridgeError(thrown);
    return { events: [move(task.id, "fail", `${NOT_BEGUN} ${message} ${next}`)] };
  });
  let runId: string | undefined;
  let isBegun = false;
  await record(supervisor, ({ board }) => {
    const workflow = board.workflows.get(flow.id);
    const fresh = board.tasks.get(task.id);
    const isSettled =
      workflow?.due.every((id) => isReadyStep(board.tasks.get(id))) && !workflow.stop && isMine(workflow);
    isBegun = Boolean(isSettled) && isReadyStep(fresh) && fresh?.thread?.length === version;
    runId = isBegun && run ? `run-${store.position.seq + 1}` : undefined;
    if (!run || !runId) return isBegun ? events : [];
    const isAdmitted = hasRoomFor({ ...run, id: runId }, board, runLimits(config));
    const admission: BoardEvent[] = isAdmitted ? [{ type: "run.admitted", run: runId }] : [];
    return [...events, { type: "run.started", run: { ...run, id: runId, chain: runId } }, ...admission];
  });
  if (isBegun && progress) flow.report({ step: step.name, task: task.id, ...progress });
  const started = store.state.runs.get(runId ?? "");
  if (started) track(carryOutJob(started as Run & { job: Job }, grant ?? {}, supervisor));
}

async function endOf({ stop }: Workflow, flow: Flow): Promise<Ending> {
  const { graph, started, copy, supervisor } = flow;
  if (!stop) {
    const { output = `{{steps.${graph.steps.at(-1)?.spec.id}.result}}` } = graph.source.spec;
    const result = await render(output, graph.givens, flow, "person").catch(messageOf);
    return { status: "completed", reason: shorten(result.trim(), MAX_TEXT_BYTES / 3) };
  }
  if (!stop.isFinal || !started.autoRollback) return stop;
  try {
    const backup = await (await import("./snapshots.ts")).rollBackToStart(flow);
    changeStarted(copy, { isRolledBack: true }, supervisor.paths);
    return {
      ...stop,
      reason: `${stop.reason}\nThe work tree was rolled back. Snapshot ${backup} has it as the workflow left it.`,
    };
  } catch (error) {
    return {
      ...stop,
      reason: `${stop.reason}\nThe rollback to snapshot ${started.firstSnapshot} failed: ${messageOf(error)}`,
    };
  }
}

async function finish(id: string, how: Ending, supervisor: Supervisor): Promise<void> {
  await record(supervisor, ({ board }) => {
    const workflow = board.workflows.get(id);
    // One that has been resumed meanwhile goes on.
    if (!workflow || !isMine(workflow)) return [];
    revokeGrants(workflow.copy, supervisor);
    return ending(workflow, how, board);
  });
}

export function revokeGrants(copy: string, { paths }: Pick<Supervisor, "paths">): void {
  try {
    changeStarted(copy, { mayRunCommands: false, isPersons: false }, paths);
  } catch {
    // Without its copy, or from a sandbox. Neither may keep it from ending.
  }
}
