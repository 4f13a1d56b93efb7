import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { isOnItsWay } from "../../board/model/landing.ts";
import { isOpen } from "../../board/model/task.ts";
import { workTreeOf } from "../../board/model/view.ts";
import { stepTaskId, stepTaskIds } from "../../board/model/workflow.ts";
import { moveTask } from "../../board/tasks/move.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { act, type Context } from "../../context/context.ts";
import { taskFinder } from "../../store/board-store.ts";
import { thisProcess } from "../../system/process-table.ts";
import { commandRefusal } from "../../workflows/begin.ts";
import { again, restored } from "../../workflows/changes.ts";
import { graphOf, type Step } from "../../workflows/graph.ts";
import { findWorkTree, isInPlace, lostWorkTree, movedTo } from "../../workflows/place.ts";
import { changeStarted, readCopy, readStarted, type Started } from "../../workflows/started.ts";
import { assign } from "./assign.ts";
import { commandsIn } from "./commands.ts";
import { type Begun, grantsOf, type Prepared, refuseConfined } from "./start.ts";
import { requireOwnWorkflow, type WorkflowTask } from "./workflows.ts";

/** All the checks for going on, and nothing else. */
export async function prepareResume(context: Context, input: string): Promise<Prepared & { task: WorkflowTask }> {
  const task = await requireOwnWorkflow(context, input);
  const { id, workflow: facts, status } = task;
  const before = readStarted(facts.copy, context.paths);
  if (isOnItsWay(task))
    throw new BridgeError(
      "CONFLICT",
      `The steps of workflow ${id} are complete, and it is ${inWords(status)}.`,
      `Run \`agentbridge why ${id}\`.`,
    );
  if (status === "completed" || before.isRolledBack) {
    const why = before.isRolledBack ? "was rolled back, which undid its finished steps" : "is complete";
    throw new BridgeError("CONFLICT", `Workflow ${id} ${why}.`, "Start it anew.");
  }
  const graph = graphOf(readCopy(facts.copy, before, context.paths), before.givens);
  if (graph.steps.length !== facts.steps) {
    throw badInput(`${graph.source.path} has another number of steps now.`, "Undo that, or start it anew.");
  }
  const started = isInPlace(before) ? before : { ...before, ...movedTo(newWorkTree(task, before, context), before) };
  return { task, graph, started: { ...started, assignments: await assign(graph, started, context) } };
}

/** A copy, as on another disk, is another folder. The board's word for it counts only if the caller really stands there. */
function newWorkTree(
  task: WorkflowTask,
  started: Started,
  { store, location, caller, chosenProject }: Context,
): string {
  const onBoard = workTreeOf(task, store.state) ?? started.workTree;
  const isFirstHand = caller.via !== "http" && chosenProject === undefined;
  const isThere = isFirstHand && (location.repository?.workTree ?? location.folder) === onBoard;
  const found = findWorkTree(started, onBoard) ?? (isThere ? onBoard : undefined);
  if (!found) throw lostWorkTree(task.id, started);
  return found;
}

/**
 * Goes on from the journal: every step that is not complete is done again, unless it is still in somebody's hands.
 * `allowed` is the commands that the person has read and allowed.
 */
export async function resumeWorkflow(context: Context, input: string, allowed?: string[]): Promise<Begun> {
  refuseConfined(context);
  const { store, paths } = context;
  const { task, graph, started } = await prepareResume(context, input);
  const { id, workflow: facts } = task;
  if (allowed && JSON.stringify(allowed) !== JSON.stringify(commandsIn(graph, started, task, context))) {
    const message = `Those are not the commands that workflow ${id} has now, so nothing was allowed.`;
    throw new BridgeError("CONFLICT", message, "Read them again.");
  }
  const grants = { ...grantsOf(context), ...(allowed && { mayRunCommands: true }) };
  // The person may have worked in the tree since it stopped.
  const isUnderWay = [...store.state.runs.values()].some(
    ({ job }) => store.state.tasks.get(job?.task ?? "")?.step?.workflow === id,
  );
  const rollbackTo = isUnderWay ? started.rollbackTo : undefined;
  await act(context, async ({ board }) => {
    const find = taskFinder(store);
    const own = await find(id);
    const unfinished: string[] = [];
    for (const step of stepTaskIds({ id, ...facts }))
      if ((await find(step))?.status !== "completed") unfinished.push(step);
    if (!grants.mayRunCommands && own && isOpen(own)) {
      const isLeft = (index: number) => unfinished.includes(stepTaskId(id, index));
      const isNext = ({ spec, isOff, index, after }: Step) =>
        spec.run && !isOff && isLeft(index) && !after.some(isLeft);
      // It would only pause again at once.
      const next = graph.steps.find(isNext);
      const refusal = next && commandRefusal(next, id, context.config.ceiling);
      if (refusal) throw refusal;
    }
    const events: BoardEvent[] = [
      ...(own && !isOpen(own) ? [...restored(own, board), moveTask(own, "repeat", { quiet: true })] : []),
      { type: "workflow.started", workflow: id, ...facts, left: unfinished.length, driver: thisProcess() },
      ...(await again(unfinished, "The workflow was resumed.", store)),
    ];
    return { events };
  });
  // Only now, since a courier that was about to end it would have taken the grants back.
  const { workTree, identity, cwd, origin, assignments } = started;
  changeStarted(facts.copy, { workTree, identity, cwd, origin, assignments, rollbackTo, ...grants }, paths);
  return { id, graph };
}
