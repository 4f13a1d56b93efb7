import { lifeOfRun } from "../board/liveness.ts";
import { type Context, percentOf } from "../board/meters.ts";
import { isClosed, lastSeen, sessionState } from "../board/presence.ts";
import { type Run, type RunStatus, statusOfRun, triesOf } from "../board/run.ts";
import { sumUsage, type Usage } from "../board/usage.ts";
import { LOG } from "../runs/run-files.ts";
import { worldOf } from "../store/board-store.ts";
import { findRun, isKept, runsNewestFirst } from "../store/run-shelves.ts";
import { type Artifact, artifactsOf } from "./artifacts.ts";
import { noteSeen } from "./await-run.ts";
import { type Bridge, dispatch, noteRead, scopeOf, situationOf } from "./bridge.ts";
import { requireRun } from "./find-run.ts";
import { checkRecipient } from "./introductions.ts";
import { parseSince } from "./since.ts";

export interface RunFilter {
  /** Every project's. */
  all?: boolean;
  agent?: string;
  status?: RunStatus;
  since?: string;
}

/** A run with what only the system can say of it. */
export interface SeenRun extends Run {
  /** Its supervisor is, as by Ctrl-Z. */
  isSuspended?: true;
}

export function asSeen(run: Run, { store }: Bridge): SeenRun {
  return !run.end && lifeOfRun(run, worldOf(store)).state === "suspended" ? { ...run, isSuspended: true } : run;
}

/** Newest first. */
export async function listRuns(bridge: Bridge, filter: RunFilter, limit = Number.POSITIVE_INFINITY) {
  await dispatch(bridge);
  await noteRead(bridge);
  const agent = filter.agent === undefined ? undefined : checkRecipient(filter.agent, bridge);
  const since = filter.since === undefined ? Number.NEGATIVE_INFINITY : parseSince(filter.since);
  const isHere = scopeOf(bridge, filter.all);
  const runs: SeenRun[] = [];
  for await (const run of runsNewestFirst(bridge.store)) {
    if (Date.parse(run.createdAt ?? "") < since) break;
    const isAgents = agent === undefined || [run, ...triesOf(run)].some((one) => one.agent === agent);
    const hasStatus = filter.status === undefined || statusOfRun(run) === filter.status;
    if (!isAgents || !hasStatus || !isHere({ project: run.project || null, from: run.job?.from ?? "" })) continue;
    if (runs.length >= limit) return { runs, hasMore: true };
    runs.push(asSeen(run, bridge));
  }
  return { runs, hasMore: false };
}

export interface LiveRun {
  run: SeenRun;
  heartbeatAt: number;
  outputAt?: number;
}

/** Those in progress or queued, in every project, oldest first. */
export async function liveRuns(bridge: Bridge): Promise<LiveRun[]> {
  // That finds the ones whose supervisor has fallen silent.
  await dispatch(bridge);
  await noteRead(bridge);
  const world = situationOf(bridge);
  return [...world.board.runs.values()]
    .filter(({ project }) => !bridge.chosenProject || project === bridge.chosenProject)
    .map((run) => ({
      run: asSeen(run, bridge),
      heartbeatAt: lastSeen({ name: run.agent, session: run.id }, world),
      outputAt: artifactsOf(bridge, run.id).find(({ name, bytes }) => name === LOG && bytes > 0)?.changedAt,
    }));
}

/** A session whose host has told how full it is. */
export interface MeasuredSession {
  id: string;
  agent: string;
  context: Context;
  runId?: string;
}

/** The windows that people have open, the fullest first. */
export function measuredSessions(bridge: Bridge): MeasuredSession[] {
  const world = situationOf(bridge);
  return (
    [...world.board.sessions.values()]
      .filter((session) => session.via !== "launch" && !isClosed(session, world))
      // Without hooks, only its silence tells that a window has closed.
      .filter(({ id, via }) => via === "hook" || sessionState(id, world) !== "gone")
      .filter(({ project }) => !bridge.chosenProject || project === bridge.chosenProject)
      .flatMap(({ id, name, context }) => (context ? { id, agent: name, context } : []))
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
}

export async function showRun(bridge: Bridge, input: string): Promise<RunDetails> {
  await dispatch(bridge);
  const run = await noteSeen(bridge, await requireRun(bridge, input));
  const tree = await treeOf(bridge, run, new Set([run.id]));
  return { ...tree, artifacts: artifactsOf(bridge, run.id), isKept: await isKept(bridge.store, run.id) };
}

export function usageOf(run: Run): Usage {
  return sumUsage(...triesOf(run).map(({ usage }) => usage));
}

async function treeOf(bridge: Bridge, run: Run, seen: Set<string>): Promise<RunTree> {
  const children: RunTree[] = [];
  for (const id of run.children ?? []) {
    const child = seen.has(id) ? undefined : await findRun(bridge.store, id);
    if (child) children.push(await treeOf(bridge, child, seen.add(id)));
  }
  const totalUsage = sumUsage(usageOf(run), ...children.map((child) => child.totalUsage));
  return { run: asSeen(run, bridge), children, totalUsage };
}
