import { BridgeError } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { HUMAN } from "../../base/names.ts";
import { LOST_AFTER, SECOND } from "../../base/time.ts";
import { acknowledgements } from "../../board/inbox/inbox.ts";
import { taskInPlay } from "../../board/model/board.ts";
import { type ProcessId, type Run, tasksOfRun } from "../../board/model/run.ts";
import type { CallerView } from "../../board/model/view.ts";
import { isHeldBack } from "../../board/runs/queue.ts";
import { endOfRun, type Outcome } from "../../board/runs/run-end.ts";
import { type Context, callerViewOf, isSandboxed, launchingRun, noteGlance, record } from "../../context/context.ts";
import { courierPatience, looks } from "../../context/patience.ts";
import { canceled } from "../../runs/monitor.ts";
import { holdsLifeline } from "../../runs/process/lifeline.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { isSuspended, stateOf } from "../../system/process-table.ts";
import { requireRun } from "../items/find-run.ts";

const SUSPENSION_LOOK = 5 * SECOND;

interface Patience {
  timeoutSeconds?: number;
  /** Ends the wait, and leaves the run alone. */
  signal?: AbortSignal;
}

/** Returns the run once it has ended, or as it stands when the wait is over. */
export async function awaitRun(
  context: Context,
  input: string,
  { timeoutSeconds, signal }: Patience = {},
): Promise<Run> {
  const startedAt = steadyNow();
  const deadline = startedAt + (timeoutSeconds ?? Number.POSITIVE_INFINITY) * SECOND;
  let run = await requireRun(context, input);
  if (run.end) return run;
  // No courier is due for a run whose task waits for others.
  let dueSince = startedAt;
  const strandedAt = () =>
    run.unattended && isSandboxed(context) && !launchingRun(context)
      ? dueSince + courierPatience(context)
      : Number.POSITIVE_INFINITY;
  let wasHeldBack = false;
  let askedAt: string | undefined;
  for await (const _ of looks(context, signal, () => Math.min(deadline, strandedAt()))) {
    run = await requireRun(context, run.id);
    if (run.end || steadyNow() >= deadline || signal?.aborted) break;
    if (run.asking && run.asking.since !== askedAt)
      context.warn(
        `${run.id} waits for the person to allow or deny something: \`agentbridge show ${run.asking.task}\`.`,
      );
    askedAt = run.asking?.since;
    const isHeld = isHeldBack(run, context.store.state);
    if (isHeld || wasHeldBack) dueSince = steadyNow();
    wasHeldBack = isHeld;
    if (steadyNow() >= strandedAt()) throw stranded(run);
  }
  return run;
}

/** Waits for a run that the caller has asked for. `signal` cancels it. */
export async function seeThrough(
  context: Context,
  id: string,
  signal: AbortSignal,
  timeoutSeconds?: number,
): Promise<Run> {
  const run = await awaitRun(context, id, { signal, timeoutSeconds });
  return noteSeen(context, !run.end && signal.aborted ? await cancelRun(context, id, String(signal.reason)) : run);
}

/** The caller is about to be shown the run's outcome, which is the receipt for it. */
export async function noteSeen(context: Context, run: Run): Promise<Run> {
  const task = run.end && taskInPlay(context.store.state, run.job?.task ?? "");
  await noteGlance(context, task && task.runId === run.id ? acknowledgements([task], callerViewOf(context)) : []);
  return run;
}

/** For a caller that is not shown the outcome: it knows of its own cancel, but not of an answer that came before it. */
export async function noteCanceled(context: Context, run: Run): Promise<Run> {
  if (run.end?.status !== "canceled") return run;
  await noteSeen(context, run);
  await context.receipts.record("data");
  return run;
}

/** Returns once the run has ended, so that no process of it is left, or has been given up as lost. */
export async function cancelRun(
  context: Context,
  input: string,
  reason = `${context.caller.actor.name} asked for that`,
): Promise<Run> {
  const { id } = await requireRun(context, input);
  await record(context, (view) => {
    const run = view.board.runs.get(id);
    if (!run || run.canceled) return { events: [] };
    refuseStranger(run, view);
    // One that nobody has taken has no supervisor to end it.
    if (run.unattended) return { events: endOfRun(run, canceledOutcome(reason), view) };
    return { events: [{ type: "run.canceled", run: id, reason }] };
  });
  // Its supervisor may be suspended at any moment of the wait.
  for (let waited = 0; waited < 2 * LOST_AFTER; waited += SUSPENSION_LOOK) {
    await getPastSuspension(context, id, reason);
    const run = await awaitRun(context, id, { timeoutSeconds: SUSPENSION_LOOK / SECOND });
    if (run.end) return run;
  }
  throw new BridgeError(
    "TIMEOUT",
    `${id} is to be canceled, but its supervisor has not ended it.`,
    `Run \`agentbridge runs wait ${id}\`.`,
  );
}

/**
 * A command that was suspended with Ctrl-Z cannot end its run, so it is told to go on. If it has no agent at work,
 * nothing but the journal says that it is ours, and nothing is left to end but the record.
 */
async function getPastSuspension(context: Context, id: string, reason: string): Promise<void> {
  const run = context.store.state.runs.get(id);
  if (!run?.supervisor || run.machine) return;
  const { supervisor } = run;
  const state = stateOf(supervisor);
  if (state !== "suspended" && !(state === "unknown" && isSuspended(supervisor))) return;
  if (await holdsLifeline(supervisor)) return resume(supervisor);
  await record(context, (view) => ({
    events: view.board.runs.has(id) ? endOfRun(run, canceledOutcome(reason), view) : [],
  }));
}

function canceledOutcome(reason: string): Outcome {
  const { ending, ...error } = canceled(reason);
  return { status: "canceled", error, ending };
}

function resume({ pid }: ProcessId): void {
  try {
    process.kill(pid, "SIGCONT");
  } catch (error) {
    noteFault("resuming a run's supervisor", error);
  }
}

function refuseStranger(run: Run, { board, actor }: CallerView): void {
  const senders = tasksOfRun(run).flatMap((id) => taskInPlay(board, id)?.from ?? []);
  if (actor.name === HUMAN || senders.includes(actor.name)) return;
  const message = `${run.id} works for ${senders.join(", ") || "somebody else"}, so ${actor.name} cannot cancel it.`;
  throw new BridgeError("NOT_ALLOWED", message, "Ask the person to.");
}

function stranded({ id, job }: Run): BridgeError {
  const error = new BridgeError(
    "SANDBOXED",
    `${id} is stored, as task ${job?.task}, but this command runs in a sandbox and cannot start it.`,
    `Your host's next agentbridge hook or MCP server starts it; then run \`agentbridge runs wait ${id}\`. With neither installed, run that outside the sandbox.`,
  );
  return Object.assign(error, { runId: id });
}
