import { highest } from "../../board/model/meters.ts";
import { type Run, type Try, triesOf, usageOf, usageOfTry } from "../../board/model/run.ts";
import { sumUsage, type Usage } from "../../board/model/usage.ts";
import type { Context } from "../../context/context.ts";
import { listRuns, type MeasuredSession, type RunFilter } from "./runs.ts";

export interface Figures {
  runs: number;
  completed: number;
  /** Lost ones included. */
  failed: number;
  canceled: number;
  /** For an agent, the runs that it left to another. In the total, the runs that changed agent. */
  fallbacks: number;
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
  for (const run of runs.filter(({ end }) => end)) {
    const start = Math.floor((Date.parse(run.createdAt ?? "") + offsetMs) / periodMs) * periodMs - offsetMs;
    (byStart.get(start) ?? byStart.set(start, []).get(start))?.push(run);
  }
  const periods = [...byStart].map(([start, some]) => ({ start, ...statsOf(some) }));
  return { ...statsOf(runs), periods: periods.sort((a, b) => a.start - b.start) };
}

/** Of the runs that have ended. One that fell back counts for each of its agents, and once in the total. */
function statsOf(runs: Run[]): Stats {
  const byAgent = new Map<string, Share[]>();
  const add = (agent: string, share: Share) => (byAgent.get(agent) ?? byAgent.set(agent, []).get(agent))?.push(share);
  const all: Share[] = [];
  for (const run of runs) {
    const { end, tries = [], agent, peakPercent } = run;
    if (!end) continue;
    // One that was passed over for want of quota has not failed.
    for (const left of tries)
      add(left.agent, {
        ...left,
        usage: usageOfTry(left),
        status: left.launches > 0 ? "failed" : "skipped",
        hasMoved: true,
      });
    add(agent, {
      ...end.last,
      usage: usageOf({ ...run, tries: [] }),
      status: end.status,
      hasMoved: false,
      peakPercent,
    });
    const parts = triesOf(run);
    const durationMs = parts.length > 0 ? parts.reduce((sum, part) => sum + part.durationMs, 0) : undefined;
    all.push({
      status: end.status,
      hasMoved: tries.length > 0,
      durationMs,
      peakPercent,
      usage: usageOf(run),
    });
  }
  const names = [...byAgent.keys()].sort();
  return { agents: new Map(names.map((name) => [name, figuresOf(byAgent.get(name) ?? [])])), total: figuresOf(all) };
}

function figuresOf(shares: Share[]): Figures {
  const having = (...statuses: string[]) => shares.filter(({ status }) => statuses.includes(status)).length;
  const durations = shares.flatMap(({ durationMs }) => durationMs ?? []).sort((a, b) => a - b);
  return {
    runs: shares.length,
    completed: having("completed"),
    failed: having("failed", "lost"),
    canceled: having("canceled"),
    fallbacks: shares.filter(({ hasMoved }) => hasMoved).length,
    medianMs: durations[Math.floor(durations.length / 2)] ?? null,
    peakContextPercent:
      shares.reduce((most: number | undefined, one) => highest(most, one.peakPercent), undefined) ?? null,
    usage: shares.reduce((sum: Usage, { usage }) => sumUsage(sum, usage), {}),
  };
}
