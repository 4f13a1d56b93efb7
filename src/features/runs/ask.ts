import { BridgeError, messageOf } from "../../base/errors.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { projectAdded } from "../../board/model/projects.ts";
import type { Job, Run } from "../../board/model/run.ts";
import type { Priority } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { hasRoomFor } from "../../board/runs/run-rules.ts";
import { act, asSupervisor, type Context, dispatch } from "../../context/context.ts";
import { isOnBoard, projectAt } from "../../context/locate.ts";
import { startCourier } from "../../delivery/start-courier.ts";
import { storeAttachments } from "../../runs/attachments.ts";
import { carryOutJob } from "../../runs/job.ts";
import { badOption } from "../../runs/rights/job-permit.ts";
import { runLimits } from "../../settings/config.ts";
import { findRun } from "../../store/run-shards.ts";
import { thisProcess } from "../../system/process-table.ts";
import { requireRun } from "../items/find-run.ts";
import { type AskRequest, type Draft, draftJob, refuseSharedEdits } from "./ask-request.ts";

/** Each one that was dispatched keeps a process while it waits. */
const MAX_QUEUED = 50;
const MAX_AGENTS = 20;

/** A run that is on the board and on its way. */
export interface Asked {
  run: Run;
  ended: Promise<Run>;
}

/** Send, launch and wait in one. `signal` cancels the run. */
export async function ask(context: Context, request: AskRequest, signal: AbortSignal): Promise<Asked> {
  return begin(context, await draftJob(context, request), signal);
}

/** Nobody waits for a dispatched run, so its task can wait for others, and for a review. */
export interface DispatchRequest extends AskRequest {
  after?: string[];
  reviewer?: string;
  priority?: Priority;
}

/** Returns at once. The run has a supervisor of its own, and its result is delivered like any task's. */
export async function dispatchRun(context: Context, request: DispatchRequest): Promise<Run> {
  const draft = await draftJob(context, request);
  const run = await store(context, draft, false);
  if (draft.mayLaunch)
    await startCourier(context, ["--run", run.id, ...(draft.grant.isPersons ? ["--is-persons"] : [])]);
  return run;
}

interface GroupRequest extends Omit<AskRequest, "agent"> {
  agents: string[];
}

/** Asks each agent the same, or none if one must be refused. In a race, the first answer cancels the others. */
export async function askSeveral(
  context: Context,
  request: GroupRequest,
  signal: AbortSignal,
  isRace = false,
): Promise<Asked[]> {
  const { agents, maxCost, maxTokens } = request;
  if (agents.length === 0 || agents.length > MAX_AGENTS) {
    throw badOption(
      `${agents.length} agents are named, where 1 to ${MAX_AGENTS} may be.`,
      "Name them with commas between.",
    );
  }
  if ((request.session !== undefined || request.continue) && !request.fork && agents.length > 1) {
    throw badOption("Several runs cannot continue one session.", "Add --fork.");
  }
  // Equal shares are what holds the total, since each run is supervised by itself.
  const share = {
    maxCost: maxCost && maxCost / agents.length,
    maxTokens: maxTokens && Math.ceil(maxTokens / agents.length),
  };
  const drafts: Draft[] = [];
  for (const agent of agents) drafts.push(await draftJob(context, { ...request, ...share, agent }));
  refuseSharedEdits(drafts);
  refuseLongQueue(context, drafts.length);

  const over = new AbortController();
  const all: Asked[] = [];
  try {
    for (const draft of drafts) all.push(await begin(context, draft, AbortSignal.any([signal, over.signal])));
  } catch (error) {
    over.abort("another run of its group could not be stored");
    await Promise.allSettled(all.map(({ ended }) => ended));
    throw error;
  }
  for (const { ended } of all) {
    const settle = ({ id, end }: Run) => isRace && end?.status === "completed" && over.abort(`${id} has won the race`);
    ended.then(settle, () => {});
  }
  return all;
}

/** Waits for every one of them, even if one fails, so that none is left behind. */
export async function allEnded(all: Asked[]): Promise<Run[]> {
  const endings = all.map(({ ended }) => ended);
  await Promise.allSettled(endings);
  return Promise.all(endings);
}

/** Of a race's runs, the one that answered first. */
export function winnerOf(runs: Run[]): Run | undefined {
  const answered = runs.filter(({ end }) => end?.status === "completed");
  return answered.sort((a, b) => Date.parse(a.end?.at ?? "") - Date.parse(b.end?.at ?? ""))[0];
}

async function begin(context: Context, draft: Draft, signal: AbortSignal): Promise<Asked> {
  if (signal.aborted) throw new BridgeError("ABORTED", "It was canceled before it started.", "Ask again.");
  const run = await store(context, draft, draft.mayLaunch);
  const ended = draft.mayLaunch
    ? superviseHere(context, run, draft, signal)
    : import("./await-run.ts").then(({ seeThrough }) => seeThrough(context, run.id, signal));
  // The caller may be busy with the run's events when it fails.
  ended.catch(() => {});
  return { run, ended };
}

/** A second process would cost more than all the rest of a short run. */
async function superviseHere(context: Context, run: Run, { grant }: Draft, signal: AbortSignal): Promise<Run> {
  const finished = await carryOutJob(
    run as Run & { job: Job },
    { ...grant, isAwaited: true },
    asSupervisor(context, signal),
  );
  if (finished.unstored) context.warn(`The board does not have the end of ${run.id}: ${messageOf(finished.unstored)}`);
  await dispatch(context);
  const stored = finished.unstored ? undefined : await findRun(context.store, run.id);
  return stored?.end ? stored : finished.run;
}

/** One commit holds the task and its run, so that neither is ever there without the other. */
async function store(context: Context, draft: Draft, isHere: boolean): Promise<Run> {
  const { attachments, job } = draft;
  if (job.attachments) storeAttachments(attachments, job.attachments, context.paths.data);
  const { id } = await act(context, (view) => {
    refuseLongQueue(context, 1);
    const id = `run-${context.store.position.seq + 1}`;
    return { id, events: [...projectEvents(draft, context), ...jobEvents(id, draft, isHere, view, context)] };
  });
  return requireRun(context, id);
}

function projectEvents({ place: { project } }: Draft, { store, location }: Context): BoardEvent[] {
  const isKnown =
    !project || isOnBoard(project, store.state) || projectAt(location, store.state)?.root === project.root;
  return isKnown ? [] : [projectAdded(project)];
}

function jobEvents(id: string, draft: Draft, isHere: boolean, { board }: CallerView, context: Context): BoardEvent[] {
  const { job, place, permissions, workTree, mayLaunch } = draft;
  const agent = job.routes[0]?.agent ?? "";
  const task = String(board.nextId);
  const project = place.project?.name ?? null;
  const from = projectAt(context.location, board)?.name;
  const parent = board.runs.get(draft.parent ?? "");
  const run: Run<string> = {
    ...{ id, agent, project: project ?? "", workTree, permissions, items: [], job: { ...job, task }, queued: true },
    ...{ parent: parent?.id, chain: parent?.chain ?? id, depth: (parent?.depth ?? 0) + 1 },
    supervisor: isHere ? thisProcess() : undefined,
    unattended: mayLaunch ? undefined : true,
  };
  const sent: BoardEvent = {
    ...{ type: "task.sent", task, subject: job.subject, body: draft.prompt, to: agent, priority: "normal" },
    ...{ project, permissions, sentFrom: from === project ? undefined : from },
    workTree: project && workTree !== place.project?.root ? workTree : undefined,
  };
  const isAdmitted = isHere && !job.quotaWaitSeconds && hasRoomFor(run, board, runLimits(context.config));
  return [sent, { type: "run.started", run }, ...(isAdmitted ? [{ type: "run.admitted", run: id } as const] : [])];
}

function refuseLongQueue({ store }: Context, more: number): void {
  if ([...store.state.runs.values()].filter(({ queued }) => queued).length + more <= MAX_QUEUED) return;
  const next = "Wait for some to end, or cancel some: `agentbridge ps`.";
  throw new BridgeError("CONFLICT", `At most ${MAX_QUEUED} runs may wait for their turn. Nothing was stored.`, next);
}
