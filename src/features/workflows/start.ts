import { BridgeError } from "../../base/errors.ts";
import { badInput, checkText, MAX_SUBJECT_CHARACTERS } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { shorten } from "../../base/text.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import type { LandingTerms } from "../../board/model/landing.ts";
import { exceeds } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { stepTaskId, WORKFLOW } from "../../board/model/workflow.ts";
import { act, type Context, dispatch, isSandboxed } from "../../context/context.ts";
import { asSupervisor } from "../../context/supervisor.ts";
import { startCourier } from "../../delivery/start-courier.ts";
import { record as recordAsBridge } from "../../runs/monitor.ts";
import { identityOf } from "../../settings/known-folders.ts";
import { uniqueId } from "../../system/files.ts";
import { thisProcess } from "../../system/process-table.ts";
import { commandLineOf } from "../../workflows/begin.ts";
import { drive } from "../../workflows/drive.ts";
import type { Progress } from "../../workflows/flow.ts";
import { checkSchemaFiles, type Graph, graphOf, inputsFor } from "../../workflows/graph.ts";
import { readSource } from "../../workflows/source.ts";
import { copyName, type Started, saveCopy, saveStarted } from "../../workflows/started.ts";
import { placeholdersIn } from "../../workflows/template.ts";
import { untilAtRest } from "../items/at-rest.ts";
import { type TermsRequest, termsFor } from "../items/terms.ts";
import { placeOf } from "../runs/ask-place.ts";
import { assign } from "./assign.ts";
import { workflowPath } from "./files.ts";

export type { Progress };

export interface WorkflowRequest extends TermsRequest {
  /** A name, or the path of a file. */
  workflow: string;
  task?: string;
  inputs?: Record<string, string[]>;
  contractFormat?: Started["contractFormat"];
  snapshots?: boolean;
  autoRollback?: boolean;
}

export interface Prepared {
  graph: Graph;
  started: Started;
  land?: LandingTerms;
}

/** A workflow that is on the board, and that this process has to drive or hand over. */
export interface Begun {
  id: string;
  graph: Graph;
}

/** All the checks, and nothing else. */
export async function prepareWorkflow(context: Context, request: WorkflowRequest): Promise<Prepared> {
  const source = readSource(workflowPath(request.workflow, context));
  const inputs = inputsFor(source, request.inputs ?? {});
  checkText(JSON.stringify(inputs), "sum of the inputs");
  if (JSON.stringify(inputs).includes("\\u0000")) throw badInput("An input has a NUL character.", "Take it out.");
  const task = checkText(request.task ?? "", "task").trim() || undefined;
  const graph = graphOf(source, { task, inputs });
  const { cwd, workTree, project, isRepository } = placeOf(context, undefined);
  const assignments = await assign(graph, { cwd, origin: source.path }, context);
  const editors = assignments.filter((one) => one && exceeds(one.permissions, "plan") && !one.job?.wantsWorktree);
  // A step that is delivered is done in an open window, which is in the checkout.
  const isDelivered =
    assignments.some((one) => one && !one.job && one.agent !== HUMAN) || editors.some((one) => !one?.job);
  const inPlace = request.inPlace ?? source.spec.inPlace ?? (isDelivered || undefined);
  const permissions = editors.length > 0 ? "edit" : "read-only";
  const land = await termsFor(
    { ...request, inPlace },
    { permissions, project: project?.name ?? null, checkout: workTree },
    context,
  );
  if (land?.isInPlace && land.checks)
    throw badInput("A workflow that edits in place takes no --check.", "Give it a step that runs the command.");
  const started: Started = {
    ...{ version: 1, file: copyName(source), origin: source.path, givens: graph.givens, cwd, workTree },
    identity: identityOf(workTree),
    assignments,
    hasWorktree: land && !land.isInPlace ? true : undefined,
    contractFormat: request.contractFormat ?? "json",
    snapshots: request.snapshots ?? source.spec.snapshots ?? false,
    autoRollback: request.autoRollback ?? source.spec.autoRollback ?? false,
    ...grantsOf(context),
  };
  checkSchemaFiles(graph, started.assignments);
  const needsGit =
    started.autoRollback || showsDiff(graph) || started.snapshots || graph.steps.some(({ spec }) => spec.snapshot);
  if (needsGit && !isRepository)
    throw badInput(`${source.spec.name} takes snapshots, and ${cwd} is in no git repository.`, "Run `git init`.");
  return { graph, started, land: started.hasWorktree && land };
}

export async function startWorkflow(context: Context, prepared: Prepared): Promise<Begun> {
  const { graph, started } = prepared;
  refuseConfined(context);
  const { paths, config } = context;
  const { name } = graph.source.spec;
  if (showsDiff(graph) && !started.hasWorktree) {
    const { snapshotOf } = await import("../../workflows/snapshots.ts");
    started.firstSnapshot = await snapshotOf(started.workTree, `Before the workflow ${name}`, context);
  }
  const copy = uniqueId();
  saveCopy(copy, graph.source, paths);
  saveStarted(copy, started, paths);
  const { id } = await act(context, (view) => {
    const id = String(view.board.nextId);
    const { length } = graph.steps;
    const start = { type: "workflow.started", workflow: id, name, copy, steps: length, left: length } as const;
    const loops = loopsOf(id, graph);
    return { id, events: [...tasksOf(id, prepared, view), { ...start, loops, driver: thisProcess() }] };
  });
  if (
    !started.mayRunCommands &&
    config.ceiling !== "full" &&
    graph.steps.some(({ spec, isOff }) => spec.run && !isOff)
  ) {
    context.warn(`It will stop at its first command, until the user runs \`agentbridge workflow resume ${id}\`.`);
  }
  return { id, graph };
}

/** Returns once it has ended. `signal` cancels it. */
export async function driveHere(
  context: Context,
  { id, graph }: Begun,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
) {
  const supervisor = asSupervisor(context, signal);
  await drive(id, supervisor, { graph, onProgress }).finally(() => supervisor.loop.ended());
  await dispatch(context);
  await untilAtRest(context, id, { signal });
}

/** To a courier with this environment. */
export async function handOver(context: Context, { id }: Begun): Promise<void> {
  if (!(await startCourier(context, ["--workflow", id])))
    await recordAsBridge(context, () => [{ type: "workflow.driven", workflow: id }]);
}

export function grantsOf({ caller }: Context): Pick<Started, "mayRunCommands" | "isPersons"> {
  return { mayRunCommands: caller.via === "cli", isPersons: caller.actor.name === HUMAN };
}

export function refuseConfined(context: Context): void {
  if (context.caller.runLevel)
    throw new BridgeError("NOT_ALLOWED", "A run cannot start a workflow.", "Leave it to whoever started the run.");
  if (!isSandboxed(context)) return;
  const next = "Run it outside the sandbox, or use the MCP tool run_workflow.";
  throw new BridgeError(
    "SANDBOXED",
    "A sandboxed command cannot save a workflow beside config.json. Nothing was stored.",
    next,
  );
}

function showsDiff({ steps, source }: Graph): boolean {
  const texts = [
    source.spec.output,
    ...steps.flatMap(({ spec }) => [spec.prompt, spec.approval, spec.when, spec.unless].flat()),
  ];
  return texts.some((text) => placeholdersIn(String(text)).includes("diff"));
}

function loopsOf(id: string, { steps, byId }: Graph) {
  return steps.flatMap(({ spec, index, loop, isOff }) => {
    const [first] = byId.get(spec.loop?.to ?? "") ?? [];
    return loop && first && !isOff
      ? { from: stepTaskId(id, index), to: stepTaskId(id, first.index), max: loop.max }
      : [];
  });
}

function tasksOf(id: string, { graph, started, land }: Prepared, { project, board }: CallerView): BoardEvent[] {
  const { name } = graph.source.spec;
  const { task = "" } = graph.givens;
  const workTree = project && started.workTree !== board.projects.get(project)?.root ? started.workTree : undefined;
  const common = { type: "task.sent", project, workTree, priority: "normal" } as const;
  const gist = task.slice(0, 1000).replace(/\s+/g, " ");
  const subject = shorten(`${name}${task && ": "}${gist}`, MAX_SUBJECT_CHARACTERS / 4);
  const steps = graph.steps.map((step): BoardEvent => {
    const { agent = WORKFLOW, permissions = "read-only" } = started.assignments[step.index] ?? {};
    const after = step.after.length > 0 ? step.after.map((index) => stepTaskId(id, index)) : undefined;
    const unmet = after?.map((taskId) => ({ taskId }));
    // In an inbox it stands alone, where those of two workflows would look the same.
    const topic = task && (step.spec.approval !== undefined || step.spec.deliver) ? ` (${shorten(gist, 60)})` : "";
    // A prompt is filled in as its step begins.
    return {
      ...common,
      task: stepTaskId(id, step.index),
      subject: `${name}${topic}: ${step.name}`,
      body: commandLineOf(step),
      to: agent,
      permissions,
      after,
      unmet,
    };
  });
  return [{ ...common, task: id, subject, body: task, to: WORKFLOW, permissions: "read-only", land }, ...steps];
}
