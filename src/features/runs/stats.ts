import { highest } from "../../board/model/meters.ts";
import { type Run, type Try, usageOf, usageOfTry, workedMs } from "../../board/model/run.ts";
import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import type { Context } from "../../context/context.ts";
import { listRuns, type MeasuredSession, type RunFilter } from "./runs.ts";

export interface Figures {
  runs: number;
  completed: number;
  /** Lost ones included. */
  failed: number;
  canceled: number;
  /** For an agent, how often another's run took its work over. In the total, the runs that changed agent or took over. */
  fallbacks: number;
  /** Of the time at work, as each run has it. */
  medianMs: number | null;
  /** The fullest that a session has been. */
  peakContextPercent: number | null;
  usage: Usage;
}

interface Share extends Pick<Try, "usage"> {
  status: string;
  hasMoved: boolean;
  durationMs?: number;
  peakPercent?: number;
  /** It only stands for work that went to a fallback's own run. */
  isNoRun?: true;
}

export interface Stats {
  agents: Map<string, Figures>;
  total: Figures;
}

/** With each session as its last run left it, the latest first. */
export async function stats(context: Context, filter: RunFilter): Promise<Stats & { sessions: MeasuredSession[] }> {
  const { runs } = await listRuns(context, filter);
  const sessions = new Map<string, MeasuredSession>();
  for (const { id: runId, conversation: id = runId, agent, context: size } of runs)
    if (size && !sessions.has(id)) sessions.set(id, { id, agent, context: size, runId });
  return { ...statsOf(runs), sessions: [...sessions.values()] };
}

/** The same, and for each period in which a run began, oldest first. `offsetMs` is how far the clock is east of UTC. */
export async function statsOverTime(context: Context, filter: RunFilter, periodMs: number, offsetMs: number) {
  const { runs } = await listRuns(context, filter);
  const byStart = new Map<number, Run[]>();
  for (const run of runs.filter(isCounted)) {
    const start = Math.floor((Date.parse(run.createdAt ?? "") + offsetMs) / periodMs) * periodMs - offsetMs;
    (byStart.get(start) ?? byStart.set(start, []).get(start))?.push(run);
  }
  const periods = [...byStart].map(([start, some]) => ({ start, ...statsOf(some) }));
  return { ...statsOf(runs), periods: periods.sort((a, b) => a.start - b.start) };
}

/** A workflow's command is run as agents are, but is none. */
function isCounted({ end, agent }: Run): boolean {
  return end !== undefined && agent !== WORKFLOW;
}

/** Of the runs that have ended. One that fell back counts for each of its agents, and once in the total. */
export function statsOf(runs: Run[]): Stats {
  const byAgent = new Map<string, Share[]>();
  const add = (agent: string, share: Share) => (byAgent.get(agent) ?? byAgent.set(agent, []).get(agent))?.push(share);
  const all: Share[] = [];
  for (const run of runs) {
    const { end, tries = [], agent, peakPercent, takenOverFrom } = run;
    if (!end || !isCounted(run)) continue;
    if (takenOverFrom) add(takenOverFrom, { status: "skipped", hasMoved: true, usage: {}, isNoRun: true });
    // One that was passed over for want of quota has not failed.
    for (const left of tries)
      add(left.agent, {
        durationMs: left.launches > 0 ? left.durationMs : undefined,
        usage: usageOfTry(left),
        status: left.launches > 0 ? "failed" : "skipped",
        hasMoved: true,
      });
    const lastPart = { ...run, tries: [] };
    add(agent, {
      durationMs: workedMs(lastPart, Date.now()),
      usage: usageOf(lastPart),
      status: end.status,
      hasMoved: false,
      peakPercent,
    });
    all.push({
      status: end.status,
      hasMoved: tries.length > 0 || takenOverFrom !== undefined,
      durationMs: workedMs(run, Date.now()),
      peakPercent,
      usage: usageOf(run),
    });
  }
  const names = [...byAgent.keys()].sort();
  return { agents: new Map(names.map((name) => [name, figuresOf(byAgent.get(name) ?? [])])), total: figuresOf(all) };
}

function figuresOf(shares: Share[]): Figures {
  const having = (...statuses: string[]) => shares.filter(({ status }) => statuses.includes(status)).length;
  return {
    runs: shares.filter(({ isNoRun }) => !isNoRun).length,
    completed: having("completed"),
    failed: having("failed", "lost"),
    canceled: having("canceled"),
    fallbacks: shares.filter(({ hasMoved }) => hasMoved).length,
    medianMs: medianOf(shares.flatMap(({ durationMs }) => durationMs ?? [])),
    peakContextPercent:
      shares.reduce((most: number | undefined, one) => highest(most, one.peakPercent), undefined) ?? null,
    usage: shares.reduce((sum: Usage, { usage }) => sumUsage(sum, usage), {}),
  };
}

function medianOf(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [below, above] = [Math.floor, Math.ceil].map((round) => sorted[round((sorted.length - 1) / 2)]);
  return below === undefined || above === undefined ? null : (below + above) / 2;
}
