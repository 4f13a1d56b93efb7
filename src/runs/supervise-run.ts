import { isBridgeError, messageOf } from "../base/errors.ts";
import { noteFault } from "../base/faults.ts";
import { MAX_TEXT_BYTES } from "../base/input.ts";
import { SECOND, timeOf } from "../base/time.ts";
import { type Route, RUN_ERROR_CODES, type Run, type RunError, type Try, tasksOfRun } from "../board/model/run.ts";
import { optionsOf } from "../board/model/run-options.ts";
import type { Outcome } from "../board/runs/run-end.ts";
import { pauseHold } from "../settings/limits.ts";
import { afterAwake } from "../system/awake-clock.ts";
import { Asker } from "./asker.ts";
import { outOfTime } from "./budget.ts";
import { openWorkplace } from "./choose-place.ts";
import { deniedCalls } from "./denials.ts";
import { cooldownAfter, fallsBackOn, isOtherAccount } from "./fallback.ts";
import type { Stop } from "./launch-once.ts";
import { RunMonitor, record, type Supervisor } from "./monitor.ts";
import { usableVersion } from "./process/host-version.ts";
import { logPathOf, RunFiles } from "./process/run-files.ts";
import type { Reporting } from "./reporting.ts";
import type { Grant } from "./rights/grant.ts";
import { checkoutAround } from "./rights/ownership.ts";
import { type Permit, permit } from "./rights/permit.ts";
import { forFolder, withWithheld } from "./rights/project-environment.ts";
import { refusalError } from "./rights/refusal.ts";
import { isRefusal } from "./rights/runner.ts";
import { permitCommand } from "./rights/step-command.ts";
import { Spending } from "./spending.ts";
import { stopped, type Tried, tryAgent, untried, type Work } from "./try-agent.ts";
import { mayBePutOff, waitForTurn } from "./turn.ts";
import type { Workplace } from "./worktree/workplace.ts";

const quotaGate = () => import("./quota-gate.ts");

/** Takes any run from the queue to its end: in its worktree, within its budget, and through its fallbacks. */
export async function superviseRun(
  run: Run,
  reporting: Reporting,
  grant: Grant,
  supervisor: Supervisor,
): Promise<void> {
  const monitor = new RunMonitor(run.id, supervisor);
  const asker = new Asker(run, grant, monitor, supervisor);
  const task = supervisor.store.state.tasks.get(tasksOfRun(run)[0] ?? "");
  let spending: Spending | undefined;
  let deadline: Deadline | undefined;
  let files: RunFiles | undefined;
  let outcome: Outcome;
  try {
    spending = new Spending(run, asker.pauses, supervisor);
    deadline = deadlineOf(run, spending, monitor, asker);
    files = new RunFiles(run.id, supervisor);
    const basics = { run, reporting, grant, monitor, asker, files, task, spending, tries: [] };
    outcome = await inItsPlace({ ...basics, supervisor: await placed(run, grant, supervisor) });
  } catch (error) {
    outcome = { status: "failed", ...failureOf(error) };
  } finally {
    deadline?.callOff();
    files?.close();
  }
  if (outcome.error?.code === "ABORTED" && monitor.signal.aborted) outcome.status = "canceled";
  if (outcome.error && deadline && monitor.signal.reason === deadline.stop) {
    outcome[mayBePutOff({ run, grant, task }) ? "isPutOff" : "isSpent"] = true;
    if (spending) spending.isOutOfTime = true;
  }
  try {
    spending?.noteForTask();
  } catch (error) {
    noteFault("noting what a task has used", error);
  }
  try {
    await reporting.finish(
      { ...outcome, logPath: files && logPathOf(supervisor.paths.data, run.id) },
      monitor.takeNotes(),
    );
  } finally {
    await monitor.close();
  }
}

interface Deadline {
  stop: Stop;
  callOff(): void;
}

function deadlineOf(
  { createdAt }: Run,
  { budget, before }: Spending,
  monitor: RunMonitor,
  asker: Asker,
): Deadline | undefined {
  if (!budget?.seconds) return undefined;
  const stop = outOfTime(budget.seconds);
  const left = (budget.seconds - (before?.seconds ?? 0)) * SECOND - Math.max(0, Date.now() - timeOf(createdAt));
  if (left <= 0) monitor.stop(stop);
  return { stop, callOff: afterAwake(left, () => monitor.stop(stop), asker.pauses) };
}

/**
 * A woken run's courier has its environment already, a workflow's command has the workflow's, and a run in no project
 * has that of the process which asks for it.
 */
function placed({ job, project, unattended }: Run, grant: Grant, supervisor: Supervisor) {
  if (!job || grant.command) return supervisor;
  const isAskersOwn = !project && !unattended && !grant.isRepeat && !checkoutAround(job.cwd, supervisor.paths);
  return isAskersOwn ? withWithheld(supervisor) : forFolder(job.cwd, supervisor);
}

/** The place is opened once the first agent may start, and closed however the last has ended. */
async function inItsPlace(work: Work): Promise<Outcome> {
  let place: Workplace | undefined;
  const tryRoute = async (route: Route, hasFallback: boolean): Promise<Tried> => {
    const shortage = route.minRemainingPercent ? await (await quotaGate()).quotaError(route, work) : undefined;
    if (shortage) return { ...untried(route), error: shortage, isGated: true };
    const stop = await waitForTurn(route.agent, work);
    if (stop) return stopped(untried(route), stop, work);
    const allowed = permitFor(route, work);
    const version = await versionOf(allowed, work);
    place ??= await openWorkplace(work, allowed);
    const folder = place?.placeOf(allowed.folder) ?? allowed.folder;
    const variables = { ...allowed.variables, ...place?.variables?.({ ...work.supervisor.env, ...allowed.variables }) };
    const original = place?.worktree && work.run.workTree;
    return tryAgent({ ...allowed, folder, variables, version, original }, { ...work, place }, hasFallback);
  };
  const outcome = await goThroughRoutes(work, tryRoute).catch(
    (error): Outcome => ({ status: "failed", ...failureOf(error) }),
  );
  return { ...outcome, ...(await place?.close()) };
}

async function goThroughRoutes(
  work: Work,
  tryRoute: (route: Route, hasFallback: boolean) => Promise<Tried>,
): Promise<Outcome> {
  const { run, supervisor, monitor, files } = work;
  const options = optionsOf(run);
  const routes = work.reporting
    .routes(supervisor)
    .filter(({ agent }, index) => index === 0 || !pauseHold(agent, supervisor.paths));
  if (run.job?.quotaWaitSeconds) await (await quotaGate()).waitForQuota(routes, work);

  for (const [index, route] of routes.entries()) {
    const next = routes[index + 1]?.agent;
    const tried = await tryRoute(route, next !== undefined).catch(
      (error): Tried => ({ ...untried(route), ...failureOf(error) }),
    );
    const {
      answer = "",
      ending,
      output,
      sessionUsage,
      denied,
      isHarmless,
      isCapped,
      isGated,
      isSpent,
      isPutOff,
      ...rest
    } = tried;
    const { error } = rest;
    const last: Try = { ...rest, error: error && { ...error, tail: undefined } };
    if (denied.length > 0) last.denied = deniedCalls(denied, files.redactor);
    await work.asker.noteDenied(denied, { agent: last.agent, redactor: files.redactor });
    const isProvidersLimit = !isCapped && !isGated && !isOtherAccount(route, supervisor.config);
    const coolUntil = isProvidersLimit ? cooldownAfter(route.agent, error, Date.now(), supervisor.config) : undefined;

    const mayMove =
      next && error && (isGated || fallsBackOn(error.code, options)) && !isCapped && !monitor.signal.aborted;
    if (mayMove && isHarmless) {
      work.tries.push(last);
      files.report({ type: "fallback", from: last.agent, to: next, code: error.code, message: error.message });
      const notes = monitor.takeNotes();
      await record(supervisor, () => [
        ...notes,
        { type: "run.moved", run: run.id, agent: next, left: last, coolUntil },
      ]);
      continue;
    }
    const end = { ending, output, last, sessionUsage, coolUntil, isSpent, isPutOff };
    if (!error) return { ...end, status: "completed", ...withinLimit(files.redactor.withoutOwnKeys(answer).trimEnd()) };
    const why = mayMove ? " No fallback was tried, since it may already have changed files." : "";
    const status = isPutOff && isCapped ? "canceled" : "failed";
    return { ...end, status, error: { ...error, message: error.message + why } };
  }
  throw new Error("it names no agent");
}

/** Only now, since the settings may have changed while the run waited. */
function permitFor(route: Route, { run, reporting, grant, supervisor }: Work): Permit {
  if (grant.command) return permitCommand(grant.command, run.job, supervisor);
  const allowed = reporting.permit ?? permit({ ...run, route }, supervisor, grant);
  if (isRefusal(allowed)) throw refusalError(route.agent, allowed);
  return allowed;
}

/** The program of an ACP agent may be an adapter, whose versions are not its host's. */
async function versionOf({ host, program, settings, launcher, isOnTrust }: Permit, { supervisor, monitor }: Work) {
  if (!host || !program || isOnTrust) return undefined;
  const { env, paths } = supervisor;
  return usableVersion(launcher.title, { host, program, settings }, { env, paths, signal: monitor.signal });
}

function failureOf(thrown: unknown): Pick<Tried, "ending" | "isSpent"> & { error: RunError } {
  const { code: given, message = "", ending, isSpent } = (thrown ?? {}) as Partial<RunError & Tried>;
  const code = RUN_ERROR_CODES.find((known) => known === given);
  const error: RunError = isBridgeError(thrown)
    ? { code: code ?? "BAD_OPTION", message: `${message} ${thrown.next}` }
    : { code: code ?? "AGENT_FAILED", message: code ? message : `It could not start: ${messageOf(thrown)}.` };
  return { error, isSpent, ending: ending ?? `could not start (${messageOf(thrown)})` };
}

function withinLimit(answer: string): Pick<Outcome, "answer" | "isCut"> {
  const { read } = new TextEncoder().encodeInto(answer, new Uint8Array(Math.min(MAX_TEXT_BYTES, 3 * answer.length)));
  return read < answer.length ? { answer: answer.slice(0, read), isCut: true } : { answer };
}
