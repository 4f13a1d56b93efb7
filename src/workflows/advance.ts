import { toBridgeError } from "../base/errors.ts";
import { SYSTEM } from "../base/names.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isOpen, type Task } from "../board/model/task.ts";
import { isReadyStep, type Workflow } from "../board/model/workflow.ts";
import { waitingStep } from "../board/runs/queue.ts";
import { isAsked, runForAnswer } from "../runs/by-answer.ts";
import type { Track } from "../runs/loop.ts";
import { record } from "../runs/monitor.ts";
import { findTask } from "../store/board-store.ts";
import { type Beginning, beginningOf, runnerOfStep } from "./begin.ts";
import { move } from "./changes.ts";
import { endOf, finish } from "./finish.ts";
import { type Flow, isMine } from "./flow.ts";
import type { Step } from "./graph.ts";
import { type Move, settle } from "./settle.ts";

/** Does one thing, and returns whether there was one. Ends come first, as one may send a ready step back to wait. */
export async function advance(workflow: Workflow, flow: Flow, track: Track, isAwaited: boolean): Promise<boolean> {
  const { store, hasTurn } = flow.supervisor;
  const board = store.state;
  const stepOf = (task: string) => flow.graph.steps[Number(task) - Number(flow.id) - 1];
  const ended = workflow.due.find((task) => !isReadyStep(board.tasks.get(task)));
  if (ended) {
    await seeTo(ended, stepOf(ended), flow);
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
    if (agent && !room.has(agent)) room.set(agent, hasTurn(waitingStep(workflow, agent)));
    if (!step || !task || (agent && !room.get(agent))) continue;
    // The board may change while the step is prepared, so that is done on a copy, which the commit checks.
    await begin(step, { ...task }, flow, track);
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
  return step && hasEnded ? settle(step, { ...task }, workflow, flow) : { events: [] };
}

/** Decides again on the newest state. A task that needs nothing is merely no longer due. */
async function seeTo(id: string, step: Step | undefined, flow: Flow): Promise<void> {
  const { store } = flow.supervisor;
  const { progress } = await store.commit(async () => {
    const workflow = store.state.workflows.get(flow.id);
    const task = await findTask(store, id);
    const isStale = !workflow?.due.includes(id) || !isMine(workflow) || isReadyStep(task);
    const { events, progress }: Move =
      isStale || !workflow ? { events: [] } : await moveAfter(task, step, workflow, flow);
    const dropped: BoardEvent[] = isStale ? [] : [{ type: "workflow.advanced", workflow: flow.id, handled: id }];
    return { actor: { name: SYSTEM }, events: events.length > 0 ? events : dropped, progress };
  });
  if (progress && step) flow.report({ step: step.name, task: id, ...progress });
}

async function begin(step: Step, task: Task, flow: Flow, track: Track): Promise<void> {
  const { supervisor } = flow;
  const { store } = supervisor;
  const version = task.thread?.length;
  const { events, run, grant, progress } = await beginningOf(step, task, flow).catch((thrown): Beginning => {
    const { message, next } = toBridgeError(thrown);
    return { events: [move(task, "failStep", `It could not begin: ${message} ${next}`)] };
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
    // Preparing it took time, in which its place may have gone. It then waits as a run, and keeps its turn.
    const isAdmitted = workflow && supervisor.hasTurn(waitingStep(workflow, run.agent));
    const admission: BoardEvent[] = isAdmitted ? [{ type: "run.admitted", run: runId }] : [];
    return [
      ...events,
      {
        type: "run.started",
        run: { ...run, id: runId, chain: runId, queuedAt: isAdmitted ? undefined : workflow?.queuedAt },
      },
      ...admission,
    ];
  });
  if (isBegun && progress) flow.report({ step: step.name, task: task.id, ...progress });
  const started = store.state.runs.get(runId ?? "");
  const onRequest = () => flow.report({ step: step.name, task: task.id, state: "asking" });
  if (isAsked(started)) track(runForAnswer(started, { ...grant, onRequest }, supervisor));
}
