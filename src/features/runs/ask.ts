import { BridgeError, messageOf } from "../../base/errors.ts";
import { unmetAmong } from "../../board/inbox/dependencies.ts";
import type { BoardEvent, TaskSent } from "../../board/model/events.ts";
import { projectAdded } from "../../board/model/projects.ts";
import type { Run } from "../../board/model/run.ts";
import type { Priority } from "../../board/model/task.ts";
import type { TaskDetails } from "../../board/model/task-details.ts";
import type { CallerView } from "../../board/model/view.ts";
import { waitingRun } from "../../board/runs/queue.ts";
import { act, type Context, dispatch } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { isOnBoard, projectAt } from "../../context/locate.ts";
import { asSupervisor } from "../../context/supervisor.ts";
import { startCourier } from "../../delivery/start-courier.ts";
import { storeAttachments } from "../../runs/attachments.ts";
import { type AskedRun, runForAnswer } from "../../runs/by-answer.ts";
import type { Supervisor } from "../../runs/monitor.ts";
import { badOption } from "../../runs/rights/refusal.ts";
import { holdOnAgent } from "../../settings/limits.ts";
import { taskFinder } from "../../store/board-store.ts";
import { findRun } from "../../store/run-shards.ts";
import { thisProcess } from "../../system/process-table.ts";
import { requireTasks, resolveIds } from "../items/dependencies.ts";
import { requireRun } from "../items/find-run.ts";
import { placeOf } from "./ask-place.ts";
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
  const terms: Terms = {
    priority: request.priority,
    after: await resolveIds(request.after, context),
    requiredReviewer: request.reviewer === undefined ? undefined : checkRecipient(request.reviewer, context),
  };
  // A courier takes it once those tasks are complete, and cannot know that the person asked for it.
  const draft = await draftJob(context, request, terms.after === undefined);
  if (draft.job.routes.some(({ agent }) => agent === terms.requiredReviewer))
    context.warn(`${terms.requiredReviewer} is both the assignee and the reviewer, and so may approve its own work.`);
  const run = await store(context, draft, terms);
  if (!run.unattended)
    await startCourier(context, ["--run", run.id, ...(draft.grant.isPersons ? ["--is-persons"] : [])]);
  return run;
}

type Terms = Pick<Partial<TaskDetails>, "priority" | "after" | "requiredReviewer">;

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
  const isEditing = request.permissions === "edit" || request.permissions === "full";
  const isApart = isEditing && agents.length > 1 && !request.inPlace && placeOf(context, request.cwd).isRepository;
  const worktree = request.worktree || isApart;
  for (const agent of agents) drafts.push(await draftJob(context, { ...request, ...share, worktree, agent }));
  refuseSharedEdits(drafts);
  for (const draft of drafts) refuseWhileHeld(draft, context);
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
  refuseWhileHeld(draft, context);
  const supervisor = draft.mayLaunch ? asSupervisor(context, signal) : undefined;
  const job: Draft["job"] = { ...draft.job, deniesAtOnce: draft.grant.onRequest ? undefined : true };
  const run = await store(context, { ...draft, job }, {}, supervisor);
  const ended = supervisor
    ? superviseHere(context, run as AskedRun, draft, supervisor)
    : import("./await-run.ts").then(({ seeThrough }) => seeThrough(context, run.id, signal));
  // The caller may be busy with the run's events when it fails.
  ended.catch(() => {});
  return { run, ended };
}

/** Whoever asks is waiting for the answer, and would rather hear this than hang. */
function refuseWhileHeld({ job }: Draft, context: Context): void {
  const agent = job.routes[0]?.agent ?? "";
  const hold = holdOnAgent(agent, context);
  if (!hold) return;
  const code = hold.reason === "paused" ? "NOT_ALLOWED" : "RATE_LIMITED";
  const next = "Ask again after that, or use `agentbridge dispatch`, whose task waits.";
  throw new BridgeError(code, `${agent} was not asked, as ${hold.detail}.`, next);
}

/** A second process would cost more than all the rest of a short run. */
async function superviseHere(context: Context, run: AskedRun, { grant }: Draft, supervisor: Supervisor): Promise<Run> {
  const finished = await runForAnswer(run, { ...grant, isAwaited: true }, supervisor);
  await supervisor.loop.ended();
  if (finished.unstored) context.warn(`The board does not have the end of ${run.id}: ${messageOf(finished.unstored)}`);
  await dispatch(context);
  const stored = finished.unstored ? undefined : await findRun(context.store, run.id);
  return stored?.end ? stored : finished.run;
}

/** One commit holds the task and its run, so that neither is ever there without the other. */
async function store(context: Context, draft: Draft, terms: Terms, here?: Supervisor): Promise<Run> {
  const { attachments, job } = draft;
  if (job.attachments) storeAttachments(attachments, job.attachments, context.paths.data);
  const { id } = await act(context, async (view) => {
    refuseLongQueue(context, 1);
    const unmet = unmetAmong(await requireTasks(terms.after, taskFinder(context.store), view.board));
    const id = `run-${context.store.position.seq + 1}`;
    const sent = { ...taskOf(draft, view, context), ...terms, priority: terms.priority ?? "normal", unmet };
    return { id, events: [...projectEvents(draft, context), sent, ...runEvents(id, draft, sent, view, here)] };
  });
  return requireRun(context, id);
}

function projectEvents({ place: { project } }: Draft, { store, location }: Context): BoardEvent[] {
  const isKnown =
    !project || isOnBoard(project, store.state) || projectAt(location, store.state)?.root === project.root;
  return isKnown ? [] : [projectAdded(project)];
}

function taskOf(
  { job, land, place, permissions, workTree, prompt }: Draft,
  { board }: CallerView,
  { location }: Context,
): Omit<TaskSent, "priority"> {
  const project = place.project?.name ?? null;
  const from = projectAt(location, board)?.name;
  return {
    type: "task.sent",
    task: String(board.nextId),
    subject: job.subject,
    body: prompt,
    to: job.routes[0]?.agent ?? "",
    project,
    permissions,
    land,
    sentFrom: from === project ? undefined : from,
    workTree: project && workTree !== place.project?.root ? workTree : undefined,
  };
}

/** `here` is this process, if it is to supervise the run itself. */
function runEvents(id: string, draft: Draft, sent: TaskSent, { board }: CallerView, here?: Supervisor): BoardEvent[] {
  const { job, permissions, workTree, mayLaunch } = draft;
  const parent = board.runs.get(draft.parent ?? "");
  const run: Run<string> = {
    id,
    agent: sent.to ?? "",
    project: sent.project ?? "",
    workTree,
    permissions,
    items: [],
    job: { ...job, task: sent.task },
    queued: true,
    parent: parent?.id,
    chain: parent?.chain ?? id,
    depth: (parent?.depth ?? 0) + 1,
    supervisor: here && thisProcess(),
    unattended: mayLaunch && !sent.unmet ? undefined : true,
  };
  const isAdmitted = !job.quotaWaitSeconds && here?.hasTurn(waitingRun(run, board));
  return [{ type: "run.started", run }, ...(isAdmitted ? [{ type: "run.admitted", run: id } as const] : [])];
}

function refuseLongQueue({ store }: Context, more: number): void {
  if ([...store.state.runs.values()].filter(({ queued }) => queued).length + more <= MAX_QUEUED) return;
  const next = "Wait for some to end, or cancel some: `agentbridge ps`.";
  throw new BridgeError("CONFLICT", `At most ${MAX_QUEUED} runs may wait for their turn. Nothing was stored.`, next);
}
