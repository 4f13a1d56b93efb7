import { BridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { badInput } from "../board/input.ts";
import { workTreeOf } from "../board/situation.ts";
import { isOpen } from "../board/task.ts";
import { stepTaskId, stepTaskIds } from "../board/workflow.ts";
import { taskFinder } from "../store/board-store.ts";
import { thisProcess } from "../store/process-table.ts";
import { refuseCommand } from "../workflows/begin.ts";
import { again, restored } from "../workflows/changes.ts";
import { graphOf, type Step } from "../workflows/graph.ts";
import { findWorkTree, isInPlace, lostWorkTree, movedTo } from "../workflows/place.ts";
import { changeStarted, readCopy, readStarted, type Started } from "../workflows/started.ts";
import { act, type Bridge } from "./bridge.ts";
import { assign } from "./workflow-assign.ts";
import { type Begun, grantsOf, type Prepared, refuseConfined } from "./workflow-start.ts";
import { requireOwnWorkflow, type WorkflowTask } from "./workflows.ts";

/** All the checks for going on, and nothing else. */
export async function prepareResume(bridge: Bridge, input: string): Promise<Prepared & { task: WorkflowTask }> {
  const task = await requireOwnWorkflow(bridge, input);
  const { id, workflow: facts, status } = task;
  const before = readStarted(facts.copy, bridge.paths);
  if (status === "completed" || before.isRolledBack) {
    const why = before.isRolledBack ? "was rolled back, which undid its finished steps" : "is complete";
    throw new BridgeError("CONFLICT", `Workflow ${id} ${why}.`, "Start it anew.");
  }
  const graph = graphOf(readCopy(facts.copy, before, bridge.paths), before.givens);
  if (graph.steps.length !== facts.steps) {
    throw badInput(`${graph.source.path} has another number of steps now.`, "Undo that, or start it anew.");
  }
  const started = isInPlace(before) ? before : { ...before, ...movedTo(newWorkTree(task, before, bridge), before) };
  return { task, graph, started: { ...started, assignments: await assign(graph, started, bridge) } };
}

/** A copy, as on another disk, is another folder. The board's word for it counts only if the caller really stands there. */
function newWorkTree(task: WorkflowTask, started: Started, { store, location, caller, chosenProject }: Bridge): string {
  const onBoard = workTreeOf(task, store.state) ?? started.workTree;
  const isFirstHand = caller.via !== "http" && chosenProject === undefined;
  const isThere = isFirstHand && (location.repository?.workTree ?? location.folder) === onBoard;
  const found = findWorkTree(started, onBoard) ?? (isThere ? onBoard : undefined);
  if (!found) throw lostWorkTree(task.id, started);
  return found;
}

/** Goes on from the journal: every step that is not complete is done again, unless it is still in somebody's hands. */
export async function resumeWorkflow(bridge: Bridge, input: string): Promise<Begun> {
  refuseConfined(bridge);
  const { store, paths } = bridge;
  const { task, graph, started } = await prepareResume(bridge, input);
  const { id, workflow: facts } = task;
  // The person may have worked in the tree since it stopped.
  const isUnderWay = [...store.state.runs.values()].some(
    ({ job }) => store.state.tasks.get(job?.task ?? "")?.step?.workflow === id,
  );
  const rollbackTo = isUnderWay ? started.rollbackTo : undefined;
  await act(bridge, async ({ board }) => {
    const find = taskFinder(store);
    const own = await find(id);
    const unfinished: string[] = [];
    for (const step of stepTaskIds({ id, ...facts }))
      if ((await find(step))?.status !== "completed") unfinished.push(step);
    if (!grantsOf(bridge).mayRunCommands) {
      const isLeft = (index: number) => unfinished.includes(stepTaskId(id, index));
      const isNext = ({ spec, isOff, index, after }: Step) =>
        spec.run && !isOff && isLeft(index) && !after.some(isLeft);
      // It would only stop again at once.
      for (const step of graph.steps.filter(isNext)) refuseCommand(step, id, bridge.config.ceiling);
    }
    const reopening = { type: "task.changed", task: id, action: "reopen", status: "pending", quiet: true } as const;
    const events: BoardEvent[] = [
      ...(own && !isOpen(own) ? [...restored(own, board), reopening] : []),
      { type: "workflow.started", workflow: id, ...facts, left: unfinished.length, driver: thisProcess() },
      ...(await again(unfinished, "The workflow was resumed.", store)),
    ];
    return { events };
  });
  // Only now, since a courier that was about to end it would have taken the grants back.
  const { workTree, identity, cwd, origin, assignments } = started;
  changeStarted(facts.copy, { workTree, identity, cwd, origin, assignments, rollbackTo, ...grantsOf(bridge) }, paths);
  return { id, graph };
}
