// Runs whose last message is their result: asks, dispatches and workflow steps.

import { HUMAN } from "../base/names.ts";
import { isoTime } from "../base/time.ts";
import type { Job, Route, Run } from "../board/model/run.ts";
import { routeFor } from "../board/model/run-options.ts";
import { cooldownOf } from "../board/runs/quota.ts";
import { endOfRun } from "../board/runs/run-end.ts";
import { isImage } from "./attachments.ts";
import { fallbacksOf } from "./fallback.ts";
import { formOf, readJob, sequelTo } from "./job-prompt.ts";
import { record, recordEnd, type Supervisor } from "./monitor.ts";
import { historyOf } from "./past.ts";
import type { Instructions, Reporting } from "./reporting.ts";
import { baseRequest } from "./rights/environment.ts";
import type { Grant } from "./rights/grant.ts";
import { type Permit, permit } from "./rights/permit.ts";
import { absenceOf, isRefusal, runnerOf, switchesAccount } from "./rights/runner.ts";
import { superviseRun } from "./supervise-run.ts";

export type AskedRun = Run & { job: Job };

interface Finished {
  run: Run;
  /** Why the board does not have this ending. The answer is still worth printing. */
  unstored?: unknown;
}

export function isAsked(run: Run | undefined): run is AskedRun {
  return run?.job !== undefined;
}

export async function runForAnswer(run: AskedRun, grant: Grant, supervisor: Supervisor): Promise<Finished> {
  const finished: Finished = { run };
  const reporting: Reporting = {
    routes: (placed) => routesOf(run, grant, placed),
    instructions: (allowed, placed) => instructionsFor(run, allowed, grant, placed),
    async finish(outcome, notes) {
      const { status, error, last, isCut, worktree, answer } = outcome;
      const at = isoTime(Date.now());
      finished.run = { ...run, end: { status, error, last, isCut, worktree, answer, at, summary: status } };
      // The answer is the agent's own word. All else is ours.
      const author = error || grant.command ? undefined : { name: last?.agent ?? run.agent, session: run.id };
      const ending = { ...outcome, quiet: grant.isAwaited || undefined };
      // A command that waits for the answer prints it in any case.
      const store = grant.isAwaited ? record : recordEnd;
      await store(supervisor, (view) => [...notes, ...endOfRun(run, ending, view)], author).catch((unstored) => {
        finished.unstored = unstored;
      });
    },
  };
  await superviseRun(run, reporting, grant, supervisor);
  return finished;
}

function routesOf(run: AskedRun, grant: Grant, supervisor: Supervisor): Route[] {
  const { routes, harness } = run.job;
  // A task that has come back may be with one of its fallbacks by now.
  const first = routeFor(run.job, run.agent);
  const isInstalled = ({ agent }: Route) => {
    const runner = runnerOf(agent, supervisor, harness);
    return !isRefusal(runner) && !absenceOf(runner);
  };
  const others = routes.length > 1 ? routes.filter((route) => route !== first).filter(isInstalled) : undefined;
  return [first, ...(others ?? configuredAfter(first, run, grant, supervisor))];
}

/** Nobody has checked these against this job, so one that does not fit it is passed over. */
function configuredAfter(first: Route, run: AskedRun, grant: Grant, supervisor: Supervisor): Route[] {
  const { config, store } = supervisor;
  const { job } = run;
  // No other agent can continue a session, and a threshold or a wait for quota names who may be run.
  if (grant.command || job.session || first.minRemainingPercent) return [];
  const found = new Map([[first.agent, first]]);
  // The loop also reaches the entries that are added while it runs.
  for (const { agent } of found.values())
    for (const route of fallbacksOf(agent, job, config)) if (!found.has(route.agent)) found.set(route.agent, route);
  const barred = [first.agent, HUMAN, store.state.tasks.get(job.task)?.requiredReviewer];
  return [...found.values()].filter((route) => {
    if (barred.includes(route.agent) || cooldownOf(store.state, route.agent, Date.now())) return false;
    const allowed = permit({ ...run, route }, supervisor, grant);
    return (
      !isRefusal(allowed) && !switchesAccount(runnerOf(first.agent, supervisor, job.harness, first.account), allowed)
    );
  });
}

async function instructionsFor(
  run: AskedRun,
  allowed: Permit,
  grant: Grant,
  supervisor: Supervisor,
): Promise<Instructions> {
  const { store } = supervisor;
  const { prompt, attachments, schema, systemPrompt } = await readJob(run.job, store, await sequelTo(run.job, store));
  const form = schema
    ? { wording: formOf(schema), check: (await import("./schema.ts")).validatorFor(schema) }
    : grant.form;
  const base = baseRequest(allowed, { runId: run.id, toolsets: run.job.toolsets }, supervisor);
  const { args = [], servers } = store.state.runs.get(run.id)?.tries ? {} : grant;
  const { session } = allowed.shape;
  const past = allowed.launcher.isStateless && session && (await historyOf(store, allowed.agent, session.id));
  const request = {
    ...base,
    ...past,
    prompt,
    systemPrompt: systemPrompt ?? past?.systemPrompt,
    images: attachments.filter(isImage),
    args: [...base.args, ...args],
    servers: { ...servers, ...base.servers },
  };
  return { request, answer: { form } };
}
