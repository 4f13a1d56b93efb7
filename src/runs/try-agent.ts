import { count } from "../base/text.ts";
import { lastWindowOf } from "../board/model/meters.ts";
import { type Route, type Run, type Try, tasksOfRun, usageOfTry } from "../board/model/run.ts";
import { optionsOf } from "../board/model/run-options.ts";
import { exceeds, type Task } from "../board/model/task.ts";
import { asPart, sumUsage, type Usage } from "../board/model/usage.ts";
import type { LaunchRequest } from "../hosts/launch/launcher.ts";
import { countOne, nextAllowedAt } from "../settings/hourly-count.ts";
import { dayHold } from "../settings/limits.ts";
import { withApproved } from "./approval/places.ts";
import type { Asker } from "./asker.ts";
import { overBudget, ownShare, unpriced } from "./budget.ts";
import { ContextMeter } from "./context-meter.ts";
import { leftOutNotes } from "./denials.ts";
import { fallsBackOn } from "./fallback.ts";
import { repairPrompt } from "./job-prompt.ts";
import { type Launched, launchOnce, type Stop } from "./launch-once.ts";
import type { RunMonitor, Supervisor } from "./monitor.ts";
import { usedBefore } from "./past.ts";
import type { RunFiles } from "./process/run-files.ts";
import type { Reporting } from "./reporting.ts";
import type { Grant } from "./rights/grant.ts";
import type { Permit } from "./rights/permit.ts";
import { lackOfVariables } from "./rights/project-environment.ts";
import type { Spending } from "./spending.ts";
import { Steering } from "./steering.ts";
import { type Halt, haltAt, mayBePutOff, waitForTurn, watchForPause } from "./turn.ts";
import type { Workplace } from "./worktree/workplace.ts";

/** A run in the hands of its supervisor. */
export interface Work {
  run: Run;
  reporting: Reporting;
  grant: Grant;
  supervisor: Supervisor;
  monitor: RunMonitor;
  asker: Asker;
  files: RunFiles;
  /** A run with options has only this one. */
  task: Task | undefined;
  spending: Spending;
  /** Set once it has been opened. */
  place?: Workplace;
  /** The agents that have been tried so far. */
  tries: Try[];
}

export interface Tried extends Try {
  /** Completes the sentence "The run …". */
  ending: string;
  output?: string;
  answer?: string;
  sessionUsage?: Usage;
  denied: string[];
  /** Nothing that it did can have changed a file, so another agent may start over. */
  isHarmless: boolean;
  /** The limit was our own, which no other agent gets round. */
  isCapped?: boolean;
  /** It was not started, for want of quota. */
  isGated?: boolean;
  /** The budget cannot be kept to, or is used up while a process waits for this run. */
  isSpent?: boolean;
  /** It has met a pause or a budget, and leaves its work to a later run. */
  isPutOff?: boolean;
}

export function stopped(tried: Tried, { ending, isHalted, ...error }: Halt, work: Work): Tried {
  return { ...tried, ending, error, ...(isHalted && { isCapped: true, isPutOff: mayBePutOff(work) }) };
}

export function untried({ agent, model }: Route): Tried {
  return { agent, model, launches: 0, durationMs: 0, usage: {}, denied: [], isHarmless: true, ending: "did not start" };
}

/** Gives a run to one agent: one launch, and one more for each repair of an answer that does not fit the schema. */
export async function tryAgent(permit: Permit, work: Work, hasFallback: boolean): Promise<Tried> {
  const { run, supervisor, files } = work;
  const { agent, launcher } = permit;
  const { budget } = work.spending;
  const startedAt = Date.now();
  // A configured command that is asked may take its prompt for a program's input.
  const briefing = permit.host || !run.job ? work.place?.briefing : undefined;
  const { request: asked, answer: wanted } = await work.reporting.instructions(permit, supervisor);
  const first = briefing ? { ...asked, prompt: `${asked.prompt.trimEnd()}\n\n${briefing}\n` } : asked;
  const tried: Tried = { ...untried({ agent, model: first.model }), account: permit.account };
  if (launcher.cumulative && first.session) tried.sessionUsage = await usedBefore(supervisor.store, first.session.id);

  const steering = new Steering(work);
  for (let request = first, repairs = 0, isSequel = false; ; ) {
    const stop =
      overBudget(budget, usedBy(work, tried.usage)) ??
      (await waitForTurn(agent, work)) ??
      (isSequel ? undefined : takeLaunch(work, tried));
    if (stop) {
      Object.assign(tried, stopped(tried, stop, work));
      break;
    }
    const { answer, error, account, ending, tail, isHalted } = await launch(permit, request, work, tried, {
      hasFallback,
      steering,
    });
    Object.assign(tried, { ending, error, output: tail });
    isSequel = isHalted;
    if (isHalted) {
      request = sequelOf(request, permit, account);
      continue;
    }
    if (error || !wanted || answer === undefined) break;
    if (answer.trim() === "" && !account.hasUsedTools) {
      tried.error = { code: "AGENT_FAILED", message: "It ended without a word.", tail: "" };
      break;
    }
    const { form } = wanted;
    const problem = form?.check(answer);
    if (!form || !problem) {
      tried.answer = answer;
      break;
    }
    if (repairs >= supervisor.config.runs.schemaRepairs) {
      const message = `After ${count(repairs, "repair")} its answer does not fit the schema: ${problem}.`;
      const { redactor } = files;
      const tail = redactor.without(answer).slice(-2000);
      tried.error = { code: "SCHEMA_VALIDATION_FAILED", message: redactor.without(message), tail };
      break;
    }
    repairs++;
    files.report({ type: "repair", message: problem });
    request = await repairRequest(
      permit,
      request,
      { problem, answer, form: form.wording, sessionId: account.sessionId },
      work,
    );
  }
  if (!tried.error) work.monitor.note(...steering.notesOfUnheard());
  const isUnpriced = tried.error?.code === "BAD_OPTION" && budget?.costUsd !== undefined;
  const isUsedUp = tried.error && overBudget(budget, usedBy(work, tried.usage)) !== undefined;
  if (isUsedUp && !isUnpriced && mayBePutOff(work)) tried.isPutOff = true;
  else tried.isSpent = isUnpriced || isUsedUp;
  return { ...tried, durationMs: Date.now() - startedAt };
}

const GO_ON = "You were stopped in the middle of this work, and may go on now. What you had changed is still there.";

/** For after a pause. A session in which no tool has run may not have been saved yet, and holds nothing worth keeping. */
function sequelOf(
  last: LaunchRequest,
  { launcher }: Permit,
  { sessionId, hasUsedTools }: Launched["account"],
): LaunchRequest {
  if (!hasUsedTools) return last;
  if (sessionId && !last.isEphemeral && !launcher.isStateless && !launcher.lacks.continue)
    return { ...last, prompt: GO_ON, images: [], session: { id: sessionId } };
  return last.prompt.includes(GO_ON) ? last : { ...last, prompt: `${last.prompt.trimEnd()}\n\n${GO_ON}\n` };
}

/** Counts a launch against the hourly cap, or gives the error. */
function takeLaunch({ grant, reporting, supervisor: { paths, config } }: Work, tried: Tried): Stop | undefined {
  const { launchesPerHour } = config.wake;
  if (grant.isPersons || reporting.permit || countOne("launches", paths, launchesPerHour)) return undefined;
  tried.isCapped = true;
  const wait = Math.max(0, nextAllowedAt("launches", paths, launchesPerHour) - Date.now());
  const message = `The limit of ${launchesPerHour} launches an hour is reached (wake.launchesPerHour).`;
  return {
    code: "RATE_LIMITED",
    message,
    retryAfterMs: Number.isFinite(wait) ? wait : undefined,
    ending: tried.ending,
  };
}

function usedBy({ run, tries, spending, supervisor }: Work, own: Usage): Usage {
  const { delegated } = supervisor.store.state.runs.get(run.id) ?? {};
  return sumUsage(own, spending.before?.usage, delegated, ...tries.map(({ usage }) => usage));
}

/** Another run may have used the rest of the day's budget just now, and to a host an amount of zero means no limit. */
const LEAST_COST = 1e-6;

/** Launches once, and adds what came of it to `tried`. */
async function launch(
  permit: Permit,
  request: LaunchRequest,
  work: Work,
  tried: Tried,
  { hasFallback, steering }: { hasFallback: boolean; steering: Steering },
): Promise<Launched & { isHalted: boolean }> {
  const { run, reporting, monitor, files, supervisor, spending } = work;
  const worktree = work.place?.worktree;
  const { agent, launcher, folder, level, timeoutSeconds } = permit;
  const options = optionsOf(run);
  const { budget } = spending;
  const mayWrite = exceeds(request.level, "plan");
  const before = request.session && tried.sessionUsage;
  const usageWith = (reported: Usage) => {
    const own = ownShare(reported, before, launcher.cumulative);
    return tried.launches > 1 ? sumUsage(asPart(tried.usage), asPart(own)) : sumUsage(own);
  };
  const noteSpending = (usage: Usage) =>
    spending.note(sumUsage(...[...work.tries, { ...tried, usage }].map(usageOfTry)));
  const halt = new AbortController();
  const atDaysLimit = () => {
    const hold = work.grant.command ? undefined : dayHold(supervisor);
    return hold && haltAt(hold, work);
  };
  let isAtDaysLimit = false;
  let conversation: string | undefined;
  const identify = (id: string | undefined) => {
    if (!id || id === conversation || request.isEphemeral) return;
    conversation = id;
    monitor.note({ type: "run.identified", run: run.id, conversation });
  };

  const attempt = work.tries.reduce((sum, { launches }) => sum + launches, ++tried.launches);
  files.report({ type: "start", runId: run.id, agent, model: request.model, attempt });
  const costsLeft = [
    budget?.costUsd && budget.costUsd - (usedBy(work, tried.usage).costUsd ?? 0),
    launcher.keepsToCost && spending.costLeftToday(),
  ].filter((left) => left !== undefined);
  const maxCostUsd = costsLeft.length > 0 ? Math.max(LEAST_COST, Math.min(...costsLeft)) : undefined;
  const meter = new ContextMeter(run, permit, monitor, supervisor);
  const checked = await withApproved(permit, request, supervisor.paths);
  if (checked.leftOut && !tried.leftOut)
    monitor.note(...leftOutNotes({ ...run, agent }, tasksOfRun(run), checked.leftOut));
  tried.leftOut ??= checked.leftOut;
  const lastWindow = lastWindowOf(supervisor.store.state, run.id);
  const isConfined =
    request.level === "edit" && (launcher.hasSandbox || launcher.sandboxPrograms || launcher.confinesChecks);
  const starter = isConfined
    ? (await import("./host-sandbox/confinement.ts")).withConfinement(checked.permit.launcher, work)
    : checked.permit.launcher;
  const stopWatching = watchForPause(agent, work, (reason) => halt.abort(reason));
  const launched = await launchOnce(
    { ...checked.permit, launcher: starter },
    { ...checked.request, maxCostUsd, lastWindow },
    {
      files,
      timeoutSeconds,
      asker: work.asker,
      signal: AbortSignal.any([monitor.signal, halt.signal]),
      onStart() {
        if (mayWrite && launcher.hidesTools) tried.isHarmless = false;
        monitor.note({ type: "run.launched", run: run.id, folder, level, worktree });
        const receipts = reporting.onStart?.(permit);
        // A task must know its worktree even if this process is killed in the next moment.
        if (receipts || worktree) monitor.noteNow(...(receipts ?? []));
        if (launcher.isStateless) identify(request.session && !request.session.isFork ? request.session.id : run.id);
      },
      onListening: (tell) => steering.listen(tell),
      onEvent(event, account): Stop | undefined {
        if (event.type === "tool" && mayWrite) tried.isHarmless = false;
        if (event.type === "session" && !launcher.isStateless) identify(account.sessionId);
        const full = meter.take(event);
        if (full) return full;
        if (event.type === "usage" || event.type === "tool_result") {
          const usage = usageWith(account.usage);
          noteSpending(usage);
          const over = overBudget(budget, usedBy(work, usage));
          const own = over ?? (launcher.keepsToCost ? undefined : unpriced(budget, account.usage));
          const days = own ? undefined : atDaysLimit();
          isAtDaysLimit ||= days !== undefined;
          return own ?? days;
        }
        if (event.type !== "retry" || event.code !== "RATE_LIMITED") return undefined;
        // Hosts retry for minutes, in which a fallback could be at work.
        const mayMove = hasFallback && tried.isHarmless && fallsBackOn(event.code, options);
        const isWorthLeaving = mayMove || reporting.hasHeir?.(event.code) || work.grant.isProxied;
        return isWorthLeaving ? { ...event, ending: "was rate-limited" } : undefined;
      },
    },
  ).finally(stopWatching);
  await steering.pause();
  const { account } = launched;
  tried.usage = usageWith(account.usage);
  noteSpending(tried.usage);
  tried.model = account.model ?? tried.model;
  tried.denied.push(...account.denied);
  if (launcher.cumulative) tried.sessionUsage = { ...before, ...account.usage };
  const error = await meter.close(launched.error);
  const lack = error?.code === "NOT_LOGGED_IN" && lackOfVariables(run.job?.cwd ?? run.workTree, supervisor);
  const isHalted = error !== undefined && !monitor.signal.aborted && (halt.signal.aborted || isAtDaysLimit);
  return {
    ...launched,
    isHalted,
    error: lack ? { ...error, message: `${error.message} ${lack}` } : error,
  };
}

/** Goes on in the same session where there is one. Otherwise the work is not asked for again if it could be done twice. */
async function repairRequest(
  permit: Permit,
  last: LaunchRequest,
  { problem, answer, form, sessionId }: { problem: string; answer: string; form: string; sessionId?: string },
  { reporting, supervisor }: Work,
): Promise<LaunchRequest> {
  const { launcher, levels } = permit;
  const next = { ...last, prompt: repairPrompt(problem, form), images: [] };
  if (launcher.isStateless)
    return { ...next, history: [...last.history, { prompt: last.prompt, images: last.images, answer }] };
  if (sessionId && !last.isEphemeral && !launcher.lacks.continue) return { ...next, session: { id: sessionId } };
  const level = levels.includes("read-only") ? "read-only" : permit.level;
  const lowered = { ...permit, level, shape: { ...permit.shape, level, session: undefined } };
  const { request: fresh } = await reporting.instructions(lowered, supervisor);
  const prompt = exceeds(permit.level, "plan") ? undefined : fresh.prompt;
  return { ...fresh, prompt: repairPrompt(problem, form, { prompt, answer }) };
}
