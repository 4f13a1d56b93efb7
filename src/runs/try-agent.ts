import { count } from "../base/text.ts";
import { lastWindowOf } from "../board/model/meters.ts";
import type { Job, Run, RunError, Try } from "../board/model/run.ts";
import { exceeds } from "../board/model/task.ts";
import { sumUsage, type Usage } from "../board/model/usage.ts";
import type { LaunchRequest } from "../hosts/launch/launcher.ts";
import { countOne, nextAllowedAt } from "../settings/hourly-count.ts";
import { withApproved } from "./approval/places.ts";
import { type Attachment, isImage } from "./attachments.ts";
import { overBudget, ownShare, unpriced } from "./budget.ts";
import { ContextMeter } from "./context-meter.ts";
import { leftOutNotes } from "./denials.ts";
import { repairPrompt } from "./job-prompt.ts";
import { type Launched, launchOnce, type Stop } from "./launch-once.ts";
import type { RunMonitor, Supervisor } from "./monitor.ts";
import { historyOf, usedBefore } from "./past.ts";
import type { RunFiles } from "./process/run-files.ts";
import { baseRequest } from "./rights/environment.ts";
import type { Form, Grant, JobPermit } from "./rights/job-permit.ts";
import { standingIn } from "./rights/ownership.ts";
import { WITHOUT_VARIABLES } from "./rights/project-environment.ts";

/** A job in hand, with its texts read. */
export interface Work {
  run: Run & { job: Job };
  grant: Grant;
  supervisor: Supervisor;
  monitor: RunMonitor;
  files: RunFiles;
  prompt: string;
  systemPrompt?: string;
  attachments: Attachment[];
  form?: Form;
  /** The agents that have been tried so far. */
  tries: Try[];
}

export interface Tried extends Try {
  answer?: string;
  sessionUsage?: Usage;
  denied: string[];
  /** Nothing that it did can have changed a file, so another agent may start over. */
  isHarmless: boolean;
  /** The limit was our own, which no other agent gets round. */
  isCapped?: boolean;
  /** It was not started, for want of quota. */
  isGated?: boolean;
}

/** Gives a job to one agent: one launch, and one more for each repair of an answer that does not fit the schema. */
export async function tryAgent(permit: JobPermit, work: Work, hasFallback: boolean): Promise<Tried> {
  const { run, supervisor, files, form } = work;
  const { agent, launcher } = permit;
  const startedAt = Date.now();
  let request = await firstRequest(permit, work);
  const tried: Tried = {
    agent,
    model: request.model,
    account: permit.account,
    launches: 0,
    durationMs: 0,
    usage: {},
    denied: [],
    isHarmless: true,
  };
  if (launcher.cumulative && request.session)
    tried.sessionUsage = await usedBefore(supervisor.store, request.session.id);

  for (;;) {
    tried.error = overBudget(run.job.budget, usedBy(work, tried.usage)) ?? takeLaunch(work, tried);
    if (tried.error) break;
    const { answer, error, account } = await launch(permit, request, work, tried, hasFallback);
    const isEmpty = answer?.trim() === "" && !account.hasUsedTools;
    tried.error = isEmpty ? { code: "AGENT_FAILED", message: "It ended without a word.", tail: "" } : error;
    if (tried.error || answer === undefined) break;
    const problem = form?.check(answer);
    if (!form || !problem) {
      tried.answer = answer;
      break;
    }
    if (tried.launches > supervisor.config.runs.schemaRepairs) {
      const message = `After ${count(tried.launches - 1, "repair")} its answer does not fit the schema: ${problem}.`;
      const { redactor } = files;
      const tail = redactor.without(answer).slice(-2000);
      tried.error = { code: "SCHEMA_VALIDATION_FAILED", message: redactor.without(message), tail };
      break;
    }
    files.report({ type: "repair", message: problem });
    request = await repairRequest(permit, request, { problem, answer, sessionId: account.sessionId }, work);
  }
  return { ...tried, durationMs: Date.now() - startedAt };
}

async function firstRequest(permit: JobPermit, work: Work): Promise<LaunchRequest> {
  const { run, grant, supervisor, prompt, systemPrompt } = work;
  const { session } = permit.shape;
  const base = baseRequest(permit, { runId: run.id, toolsets: run.job.toolsets }, supervisor);
  const { args = [], servers } = work.tries.length === 0 ? grant : {};
  const past = permit.launcher.isStateless && session && (await historyOf(supervisor.store, permit.agent, session.id));
  return {
    ...{ ...base, ...permit.shape, ...past, prompt },
    systemPrompt: systemPrompt ?? past?.systemPrompt,
    effort: permit.shape.effort ?? base.effort,
    lastWindow: lastWindowOf(supervisor.store.state, run.id),
    images: work.attachments.filter(isImage),
    args: [...base.args, ...args],
    servers: { ...servers, ...base.servers },
  };
}

/** Counts a launch against the hourly cap, or gives the error. */
function takeLaunch({ grant, supervisor: { paths, config } }: Work, tried: Tried): RunError | undefined {
  const { launchesPerHour } = config.wake;
  if (grant.isPersons || countOne("launches", paths, launchesPerHour)) return undefined;
  tried.isCapped = true;
  const wait = Math.max(0, nextAllowedAt("launches", paths, launchesPerHour) - Date.now());
  const message = `The limit of ${launchesPerHour} launches an hour is reached (wake.launchesPerHour).`;
  return { code: "RATE_LIMITED", message, retryAfterMs: Number.isFinite(wait) ? wait : undefined };
}

function usedBy({ run, tries, supervisor }: Work, own: Usage): Usage {
  return sumUsage(own, supervisor.store.state.runs.get(run.id)?.delegated, ...tries.map(({ usage }) => usage));
}

/** Launches once, and adds what came of it to `tried`. */
async function launch(
  permit: JobPermit,
  request: LaunchRequest,
  work: Work,
  tried: Tried,
  hasFallback: boolean,
): Promise<Launched> {
  const { run, monitor, files } = work;
  const { agent, launcher, folder, timeoutSeconds } = permit;
  const { budget, fallbackOn } = run.job;
  const mayWrite = exceeds(request.level, "plan");
  const before = request.session && tried.sessionUsage;
  const usageWith = (reported: Usage) => sumUsage(tried.usage, ownShare(reported, before, launcher.cumulative));
  let conversation: string | undefined;
  const identify = (id: string | undefined) => {
    if (!id || id === conversation || request.isEphemeral) return;
    conversation = id;
    monitor.note({ type: "run.identified", run: run.id, conversation });
  };

  const attempt = work.tries.reduce((sum, { launches }) => sum + launches, ++tried.launches);
  files.report({ type: "start", runId: run.id, agent, model: request.model, attempt });
  const maxCostUsd = budget?.costUsd && budget.costUsd - (usedBy(work, tried.usage).costUsd ?? 0);
  const meter = new ContextMeter(run, permit, monitor, work.supervisor);
  const checked = await withApproved(permit, request, work.supervisor.paths);
  if (checked.leftOut && !tried.leftOut)
    monitor.note(...leftOutNotes({ ...run, agent }, [run.job.task], checked.leftOut));
  tried.leftOut ??= checked.leftOut;
  const launched = await launchOnce(
    checked.permit,
    { ...checked.request, maxCostUsd },
    {
      ...{ files, timeoutSeconds, signal: monitor.signal },
      onStart() {
        if (mayWrite && launcher.hidesTools) tried.isHarmless = false;
        monitor.note({ type: "run.launched", run: run.id, folder, level: permit.level });
        if (launcher.isStateless) identify(request.session && !request.session.isFork ? request.session.id : run.id);
      },
      onEvent(event, account): Stop | undefined {
        if (event.type === "tool" && mayWrite) tried.isHarmless = false;
        if (event.type === "session" && !launcher.isStateless) identify(account.sessionId);
        const full = meter.take(event);
        if (full) return full;
        if (event.type === "usage" || event.type === "tool_result") {
          const over = overBudget(budget, usedBy(work, usageWith(account.usage)));
          return over ?? (launcher.keepsToCost ? undefined : unpriced(budget, account.usage));
        }
        if (event.type !== "retry" || event.code !== "RATE_LIMITED") return undefined;
        const mayMove = hasFallback && tried.isHarmless && fallbackOn.includes(event.code);
        return mayMove || work.grant.isImpatient ? { ...event, ending: "was rate-limited" } : undefined;
      },
    },
  );
  const { account } = launched;
  tried.usage = usageWith(account.usage);
  tried.model = account.model ?? tried.model;
  tried.denied.push(...account.denied);
  if (launcher.cumulative) tried.sessionUsage = { ...before, ...account.usage };
  const error = await meter.close(launched.error);
  const isAway = error?.code === "NOT_LOGGED_IN" && standingIn(run.job.cwd, work.supervisor) === "neutral";
  return { ...launched, error: isAway ? { ...error, message: `${error.message} ${WITHOUT_VARIABLES}` } : error };
}

/** Goes on in the same session where there is one. Otherwise the work is not asked for again if it could be done twice. */
async function repairRequest(
  permit: JobPermit,
  last: LaunchRequest,
  { problem, answer, sessionId }: { problem: string; answer: string; sessionId?: string },
  work: Work,
): Promise<LaunchRequest> {
  const { launcher, levels } = permit;
  const form = work.form?.wording ?? "";
  const next = { ...last, prompt: repairPrompt(problem, form), images: [] };
  if (launcher.isStateless)
    return { ...next, history: [...last.history, { prompt: last.prompt, images: last.images, answer }] };
  if (sessionId && !last.isEphemeral && !launcher.lacks.continue) return { ...next, session: { id: sessionId } };
  const level = levels.includes("read-only") ? "read-only" : permit.level;
  const fresh = await firstRequest({ ...permit, level, shape: { ...permit.shape, level, session: undefined } }, work);
  const prompt = exceeds(permit.level, "plan") ? undefined : work.prompt;
  return { ...fresh, prompt: repairPrompt(problem, form, { prompt, answer }) };
}
