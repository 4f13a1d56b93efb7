// What runs have cost, as their hosts have reported it. A figure that is missing is counted as missing, never as zero.

import { SECOND, timeOf, WEEK_SECONDS } from "../../base/time.ts";
import { type Run, tasksOfRun, triesOf } from "../../board/model/run.ts";
import type { Task } from "../../board/model/task.ts";
import { sumUsage, tokensOf } from "../../board/model/usage.ts";
import { isVisible } from "../../board/model/view.ts";
import { stepTaskIds, WORKFLOW } from "../../board/model/workflow.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import type { Shape } from "../../results/named.ts";
import { runsNewestFirst } from "../../store/run-shards.ts";

export type Cost = Shape<"Report">["cost"];

export interface Costs {
  ofPeriod: Cost;
  of(task: Task): { cost: Cost; sharedRuns: number };
}

export async function costsOf(context: Context, since: number, tasks: Task[]): Promise<Costs> {
  const view = callerViewOf(context);
  // A run that has ended in the period may have begun a week before.
  const earliest = tasks.reduce(
    (time, { createdAt }) => Math.min(time, timeOf(createdAt)),
    since - WEEK_SECONDS * SECOND,
  );
  const runs = new Map<string, Run>();
  const byTask = new Map<string, Run[]>();
  for await (const run of runsNewestFirst(context.store)) {
    if (timeOf(run.createdAt) < earliest) break;
    runs.set(run.id, run);
    for (const id of tasksOfRun(run)) byTask.set(id, [...(byTask.get(id) ?? []), run]);
  }
  const isInPeriod = ({ end, project, job }: Run) =>
    (!end || timeOf(end.at) >= since) && isVisible({ project: project || null, from: job?.from ?? "" }, view);
  return {
    ofPeriod: costOf([...runs.values()].filter(isInPeriod)),
    of({ id, workflow }) {
      const ids = [id, ...(workflow ? stepTaskIds({ id, ...workflow }) : [])];
      const own = new Set(ids.flatMap((one) => byTask.get(one) ?? []));
      // The loop also reaches the runs that are added while it runs.
      for (const { children = [] } of own)
        for (const child of children.flatMap((one) => runs.get(one) ?? [])) own.add(child);
      return { cost: costOf([...own]), sharedRuns: [...own].filter((run) => tasksOfRun(run).length > 1).length };
    },
  };
}

function costOf(all: Run[]): Cost {
  const launchesOf = (run: Run) => triesOf(run).filter(({ launches }) => launches > 0);
  // One that never started its agent has cost nothing. One that was lost, or is at work, has not said what it has used.
  const hasStarted = (run: Run) => run.launched || launchesOf(run).length > 0 || (!run.end && !run.queued);
  // A workflow's command uses no model.
  const runs = all.filter((run) => run.agent !== WORKFLOW && hasStarted(run));
  const isKnown = (run: Run) =>
    run.end?.last && launchesOf(run).every(({ usage }) => usage.costUsd !== undefined && !usage.hasUnknownCost);
  const usage = sumUsage(...runs.flatMap(launchesOf).map((launch) => launch.usage));
  return {
    runs: runs.length,
    costUsd: usage.costUsd ?? null,
    runsWithoutCost: runs.filter((run) => !isKnown(run)).length,
    tokens: (usage.inputTokens ?? usage.outputTokens) === undefined ? null : tokensOf(usage),
  };
}
