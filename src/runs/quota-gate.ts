// Holds a job's routes to the quota that they ask for.

import { MINUTE, SECOND, waitingTime } from "../base/time.ts";
import type { Route, RunError } from "../board/model/run.ts";
import { quotaOf, shortfallOf } from "../board/runs/quota.ts";
import { steadyNow } from "../system/awake-clock.ts";
import type { Supervisor } from "./monitor.ts";
import { refreshQuota } from "./read-quota.ts";
import { isRefusal, runnerOf } from "./rights/runner.ts";
import type { Work } from "./try-agent.ts";

/** A limit can be raised, or reset early. Asking a host starts a process. */
const ASK_EVERY = 5 * MINUTE;

/** The error for a route that must not be taken now. */
export async function quotaError(route: Route, { run, supervisor }: Work): Promise<RunError | undefined> {
  const waitedSince = run.job?.quotaWaitSeconds ? Date.parse(run.createdAt ?? "") : undefined;
  const { agent, minRemainingPercent: wanted } = route;
  const runner = wanted && runnerOf(agent, supervisor, run.job?.harness, route.account);
  if (!runner || isRefusal(runner)) return undefined;
  const problem = await refreshQuota(runner, supervisor);
  const now = Date.now();
  const board = supervisor.store.state;
  const quota = quotaOf(board, agent, runner.account, now, waitedSince);
  // A host that could have answered and did not leaves the quota unknown.
  const shortfall = shortfallOf({ ...quota, isStale: quota.isStale || problem !== undefined }, wanted, now);
  if (!shortfall) return undefined;
  const { until, reason } = shortfall;
  const why = problem && !until ? `its quota is not known, as ${problem}` : reason;
  const remedy = until || runner.launcher.quota?.read ? "" : " A run of it without a threshold brings a new reading.";
  const message = `${agent} was not started: ${wanted}% is asked for, and ${why}.${remedy}`;
  return { code: "RATE_LIMITED", message, retryAfterMs: until && until - now };
}

/** Returns once one of the routes may be taken, or it is plain that none will in time. */
export async function waitForQuota(routes: Route[], work: Work): Promise<void> {
  const { run, monitor, files, supervisor } = work;
  const deadline = Date.parse(run.createdAt ?? "") + (run.job?.quotaWaitSeconds ?? 0) * SECOND;
  for (let isFirst = true; Date.now() < deadline; isFirst = false) {
    const errors: RunError[] = [];
    for (const route of routes) {
      const error = await quotaError(route, work);
      if (!error) return;
      errors.push(error);
    }
    const waits = errors.flatMap(({ retryAfterMs }) => retryAfterMs ?? []);
    const soonest = Math.min(...waits);
    if (waits.length === errors.length && Date.now() + soonest > deadline) return;
    const message = `${errors[0]?.message} It waits${waits.length > 0 ? ` for ${waitingTime(soonest)}` : ""}.`;
    if (isFirst) files.report({ type: "retry", code: "RATE_LIMITED", message });

    const pause = Math.min(deadline - Date.now(), soonest, ASK_EVERY);
    // The steady clock stands still while a laptop sleeps, and the other may be set back.
    const [bySteady, byDate] = [steadyNow() + pause, Date.now() + pause];
    const known = readingsOf(routes, supervisor);
    while (steadyNow() < bySteady && Date.now() < byDate && known === readingsOf(routes, supervisor)) {
      await monitor.changed(bySteady - steadyNow());
      monitor.signal.throwIfAborted();
    }
  }
}

/** Without their times, or two runs that wait would keep each other asking. */
function readingsOf(routes: Route[], { store }: Supervisor): string {
  return routes.map(({ agent }) => store.state.agents.get(agent)?.quota?.map(({ usedPercent }) => usedPercent)).join();
}
