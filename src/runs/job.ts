import { isBridgeError, messageOf } from "../base/errors.ts";
import { MAX_TEXT_BYTES } from "../base/input.ts";
import { isoTime, SECOND, timeOf } from "../base/time.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { type Job, type Route, RUN_ERROR_CODES, type Run, type RunError, type Try } from "../board/model/run.ts";
import { endOfJob, hasRoomFor, type JobEnd } from "../board/runs/run-rules.ts";
import { runLimits } from "../settings/config.ts";
import { afterAwake } from "../system/awake-clock.ts";
import { outOfTime } from "./budget.ts";
import { cooldownAfter } from "./cooldown.ts";
import { denialNotes } from "./denials.ts";
import { formOf, readJob } from "./job-prompt.ts";
import type { RunWorktree } from "./job-worktree.ts";
import { RunMonitor, record, recordEnd, type Supervisor } from "./monitor.ts";
import { RunFiles } from "./process/run-files.ts";
import { type Grant, permitJob } from "./rights/job-permit.ts";
import { checkoutAround } from "./rights/ownership.ts";
import { forFolder } from "./rights/project-environment.ts";
import { absenceOf, isRefusal, runnerOf } from "./rights/runner.ts";
import { permitCommand } from "./rights/step-command.ts";
import { type Tried, tryAgent, type Work } from "./try-agent.ts";

const quotaGate = () => import("./quota-gate.ts");

interface Finished {
  run: Run;
  /** Why the board does not have this ending. The answer is still worth printing. */
  unstored?: unknown;
}

/** Takes a run that was asked for from the queue to its end, through its fallbacks, and closes its task. */
export async function carryOutJob(run: Run & { job: Job }, grant: Grant, supervisor: Supervisor): Promise<Finished> {
  const monitor = new RunMonitor(run.id, supervisor);
  const { seconds } = run.job.budget ?? {};
  const waited = Math.max(0, Date.now() - timeOf(run.createdAt));
  const callOffDeadline = seconds
    ? afterAwake(seconds * SECOND - waited, () => monitor.stop(outOfTime(seconds)))
    : undefined;
  let files: RunFiles | undefined;
  let end: JobEnd;
  try {
    files = new RunFiles(run.id, supervisor);
    end = await goThroughRoutes(
      await prepare({ run, grant, supervisor: await placed(run, grant, supervisor), monitor, files }),
    );
  } catch (error) {
    end = { status: "failed", error: runErrorOf(error) };
  } finally {
    callOffDeadline?.();
    files?.close();
  }
  if (end.error?.code === "ABORTED" && monitor.signal.aborted) end.status = "canceled";

  const notes = monitor.takeNotes();
  // The answer is the agent's own word. All else is ours.
  const author = end.error || grant.command ? undefined : { name: end.last?.agent ?? run.agent, session: run.id };
  const { answer, coolUntil: _, ...rest } = end;
  const finished: Finished = {
    run: { ...run, end: { ...rest, answer, at: isoTime(Date.now()), summary: end.status } },
  };
  const quiet = grant.isAwaited || undefined;
  // A command that waits for the answer prints it in any case.
  const store = grant.isAwaited ? record : recordEnd;
  await store(supervisor, ({ board }) => [...notes, ...endOfJob(run, { ...end, quiet }, board)], author).catch(
    (error) => {
      finished.unstored = error;
    },
  );
  await monitor.close();
  return finished;
}

/** A workflow's command has the workflow's environment, and a run in no project has that of the process which asks for it. */
function placed({ job, project, unattended }: Run & { job: Job }, grant: Grant, supervisor: Supervisor) {
  const isAskersOwn = !project && !unattended && !checkoutAround(job.cwd, supervisor.paths);
  return grant.command || isAskersOwn ? supervisor : forFolder(job.cwd, supervisor);
}

async function prepare(basics: Pick<Work, "run" | "grant" | "supervisor" | "monitor" | "files">): Promise<Work> {
  const { schema: json, ...texts } = await readJob(basics.run.job, basics.supervisor.store);
  const form = json
    ? { wording: formOf(json), check: (await import("./schema.ts")).validatorFor(json) }
    : basics.grant.form;
  return { ...basics, ...texts, form, tries: [] };
}

async function goThroughRoutes(work: Work): Promise<JobEnd> {
  const { run, supervisor, monitor, files } = work;
  const { routes, fallbackOn, task, wantsWorktree, harness } = run.job;
  let worktree: RunWorktree | undefined;
  const tryRoute = async (index: number, hasFallback: boolean): Promise<Tried> => {
    const route = routes[index] as Route;
    const shortage = route.minRemainingPercent ? await (await quotaGate()).quotaError(route, work) : undefined;
    if (shortage) return { ...untried(route), error: shortage, isGated: true };
    await waitForTurn(work);
    const { command } = work.grant;
    const permit = command
      ? permitCommand(command, run.job, supervisor)
      : permitJob(run, index, work.grant, supervisor);
    if (wantsWorktree) worktree ??= await (await import("./job-worktree.ts")).openRunWorktree(run, supervisor);
    return tryAgent({ ...permit, folder: worktree?.placeOf(permit.folder) ?? permit.folder }, work, hasFallback);
  };
  const [first, ...fallbacks] = routes.map((route, index) => ({ route, index }));
  const queue = fallbacks.filter(({ route }) => isInstalled(route.agent, supervisor, harness));

  if (run.job.quotaWaitSeconds)
    await (await quotaGate()).waitForQuota(
      [first ?? [], queue].flat().map(({ route }) => route),
      work,
    );

  for (let current = first; current; current = queue.shift()) {
    const { route } = current;
    const next = queue[0]?.route.agent;
    const tried = await tryRoute(current.index, next !== undefined).catch(
      (error): Tried => ({ ...untried(route), error: runErrorOf(error) }),
    );
    const { answer = "", sessionUsage, denied, isHarmless, isCapped, isGated, error, ...figures } = tried;
    const last: Try = { ...figures, error: error && { ...error, tail: undefined } };
    monitor.note(...denialNotes({ ...run, agent: last.agent }, [task], denied, files.redactor));
    // The limit of another account says nothing of the one that wakes use.
    const isProvidersLimit = !isCapped && !isGated && !isOtherAccount(route, supervisor);
    const coolUntil = isProvidersLimit ? cooldownAfter(route.agent, error, Date.now(), supervisor.config) : undefined;

    const mayMove =
      next && error && (isGated || fallbackOn.includes(error.code)) && !isCapped && !monitor.signal.aborted;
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
    const end = { last, sessionUsage, coolUntil, worktree: await worktree?.close(files) };
    if (!error) return { ...end, status: "completed", ...withinLimit(files.redactor.withoutOwnKeys(answer).trimEnd()) };
    const why = mayMove ? " No fallback was tried, since it may already have changed files." : "";
    return { ...end, status: "failed", error: { ...error, message: error.message + why } };
  }
  throw new Error("it names no agent");
}

function untried({ agent, model }: Route): Tried {
  return { agent, model, launches: 0, durationMs: 0, usage: {}, denied: [], isHarmless: true };
}

function isOtherAccount({ agent, account }: Route, supervisor: Supervisor): boolean {
  const accountOf = (runner: ReturnType<typeof runnerOf>) => (isRefusal(runner) ? undefined : runner.account);
  return (
    account !== undefined &&
    accountOf(runnerOf(agent, supervisor, undefined, account)) !== accountOf(runnerOf(agent, supervisor))
  );
}

function isInstalled(agent: string, supervisor: Supervisor, harness: string | undefined): boolean {
  const runner = runnerOf(agent, supervisor, harness);
  return !isRefusal(runner) && !absenceOf(runner);
}

async function waitForTurn({ run: { id }, supervisor, monitor }: Work): Promise<void> {
  const admission = (): BoardEvent[] => {
    const board = supervisor.store.state;
    const run = board.runs.get(id);
    return run?.queued && hasRoomFor(run, board, runLimits(supervisor.config))
      ? [{ type: "run.admitted", run: id }]
      : [];
  };
  for (;;) {
    monitor.signal.throwIfAborted();
    if (!supervisor.store.state.runs.get(id)?.queued) return;
    await (admission().length > 0 ? record(supervisor, admission) : monitor.changed());
  }
}

function runErrorOf(thrown: unknown): RunError {
  const code = RUN_ERROR_CODES.find((known) => known === (thrown as Partial<RunError> | undefined)?.code);
  if (isBridgeError(thrown)) return { code: code ?? "BAD_OPTION", message: `${thrown.message} ${thrown.next}` };
  if (code) return { code, message: (thrown as RunError).message };
  return { code: "AGENT_FAILED", message: `It could not start: ${messageOf(thrown)}.` };
}

function withinLimit(answer: string): Pick<JobEnd, "answer" | "isCut"> {
  const { read } = new TextEncoder().encodeInto(answer, new Uint8Array(Math.min(MAX_TEXT_BYTES, 3 * answer.length)));
  return read < answer.length ? { answer: answer.slice(0, read), isCut: true } : { answer };
}
