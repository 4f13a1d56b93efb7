import { SYSTEM } from "../../base/names.ts";
import { parseSince } from "../../base/since.ts";
import { type ContextSize, percentOf } from "../../board/model/meters.ts";
import { isClosed, lastSeen, sessionState } from "../../board/model/presence.ts";
import { type Run, type RunStatus, statusOfRun, tasksOfRun, triesOf, usageOf } from "../../board/model/run.ts";
import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { lifeOfRun } from "../../board/runs/liveness.ts";
import { isHeldBack } from "../../board/runs/queue.ts";
import { type Context, callerViewOf, dispatch, noteRead, scopeOf } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { LOG } from "../../runs/process/run-files.ts";
import { boardViewOf, findTask } from "../../store/board-store.ts";
import { findRun, isKept, newestFirst, runsNewestFirst } from "../../store/run-shards.ts";
import { requireRun } from "../items/find-run.ts";
import { type Artifact, artifactsOf } from "./artifacts.ts";
import { noteSeen } from "./await-run.ts";

export interface RunFilter {
  /** Every project's. */
  all?: boolean;
  agent?: string;
  status?: RunStatus;
  since?: string;
}

/** A run with what only the system and the board can say of it. */
export interface SeenRun extends Run {
  /** Its supervisor is, as by Ctrl-Z. */
  isSuspended?: true;
  taskSubject?: string;
}

export function asSeen(run: Run, { store }: Context): SeenRun {
  const isSuspended = (!run.end && lifeOfRun(run, boardViewOf(store)).state === "suspended") || undefined;
  const taskSubject = run.job ? undefined : store.state.tasks.get(tasksOfRun(run)[0] ?? "")?.subject;
  return { ...run, isSuspended, taskSubject };
}

/** Newest first. */
export async function listRuns(context: Context, filter: RunFilter, limit = Number.POSITIVE_INFINITY) {
  await dispatch(context);
  await noteRead(context);
  const agent = filter.agent === undefined ? undefined : checkRecipient(filter.agent, context);
  const since = filter.since === undefined ? Number.NEGATIVE_INFINITY : parseSince(filter.since);
  const isHere = scopeOf(context, filter.all);
  const runs: SeenRun[] = [];
  // The dashboard asks for these after every commit, and the history has none.
  const isLive = filter.status === "running" || filter.status === "queued";
  for await (const run of isLive ? newestFirst(context.store.state.runs) : runsNewestFirst(context.store)) {
    if (Date.parse(run.createdAt ?? "") < since) break;
    const isAgents = agent === undefined || [run, ...triesOf(run)].some((one) => one.agent === agent);
    const hasStatus = filter.status === undefined || statusOfRun(run) === filter.status;
    if (!isAgents || !hasStatus || !isHere({ project: run.project || null, from: run.job?.from ?? "" })) continue;
    if (runs.length >= limit) return { runs, hasMore: true };
    runs.push(asSeen(run, context));
  }
  return { runs, hasMore: false };
}

export interface LiveRun {
  run: SeenRun;
  /** Its task waits for others. */
  isHeldBack: boolean;
  heartbeatAt: number;
  outputAt?: number;
}

/** Those in progress or queued, in every project, oldest first. */
export async function liveRuns(context: Context): Promise<LiveRun[]> {
  // That finds the ones whose supervisor has fallen silent.
  await dispatch(context);
  await noteRead(context);
  const view = callerViewOf(context);
  return [...view.board.runs.values()]
    .filter(({ project }) => !context.chosenProject || project === context.chosenProject)
    .map((run) => ({
      run: asSeen(run, context),
      isHeldBack: isHeldBack(run, view.board),
      heartbeatAt: lastSeen({ name: run.agent, session: run.id }, view),
      outputAt: artifactsOf(context, run.id).find(({ name, bytes }) => name === LOG && bytes > 0)?.changedAt,
    }));
}

/** A session whose host has told how full it is. */
export interface MeasuredSession {
  id: string;
  agent: string;
  context: ContextSize;
  runId?: string;
}

/** The windows that people have open, the fullest first. */
export function measuredSessions(context: Context): MeasuredSession[] {
  const view = callerViewOf(context);
  return (
    [...view.board.sessions.values()]
      .filter((session) => session.via !== "launch" && !isClosed(session, view))
      // Without hooks, only its silence tells that a window has closed.
      .filter(({ id, via }) => via === "hook" || sessionState(id, view) !== "gone")
      .filter(({ project }) => !context.chosenProject || project === context.chosenProject)
      .flatMap(({ id, name, context: size }) => (size ? { id, agent: name, context: size } : []))
      .sort((a, b) => (percentOf(b.context) ?? 0) - (percentOf(a.context) ?? 0))
  );
}

export interface RunTree {
  run: SeenRun;
  children: RunTree[];
  /** Its own and that of all below it. */
  totalUsage: Usage;
}

export interface RunDetails extends RunTree {
  artifacts: Artifact[];
  isKept: boolean;
  leftTo?: string;
}

export async function showRun(context: Context, input: string): Promise<RunDetails> {
  await dispatch(context);
  const run = await noteSeen(context, await requireRun(context, input));
  const tree = await treeOf(context, run, new Set([run.id]));
  const artifacts = artifactsOf(context, run.id);
  return { ...tree, artifacts, isKept: await isKept(context.store, run.id), leftTo: await heirOf(run, context) };
}

/** A woken run's fallback gets the task itself, often after that run has ended, so only the task's thread tells of it. */
async function heirOf(run: Run, { store }: Context): Promise<string | undefined> {
  const { job, end, agent } = run;
  if (job || !end?.error) return undefined;
  for (const id of tasksOfRun(run)) {
    const { thread = [], attempts = [] } = (await findTask(store, id)) ?? {};
    const handoff = thread.find(({ kind, at }) => kind === "handoff" && at >= end.at);
    if (handoff?.by !== SYSTEM || handoff.left !== agent) continue;
    const wasTriedAgain = attempts.some(
      ({ outcome, at }) => outcome === "launch_started" && at > end.at && at < handoff.at,
    );
    if (!wasTriedAgain) return handoff.to;
  }
  return undefined;
}

async function treeOf(context: Context, run: Run, seen: Set<string>): Promise<RunTree> {
  const children: RunTree[] = [];
  for (const id of run.children ?? []) {
    const child = seen.has(id) ? undefined : await findRun(context.store, id);
    if (child) children.push(await treeOf(context, child, seen.add(id)));
  }
  const totalUsage = sumUsage(usageOf(run), ...children.map((child) => child.totalUsage));
  return { run: asSeen(run, context), children, totalUsage };
}
