import { taskInPlay } from "../board/board.ts";
import { BridgeError } from "../board/errors.ts";
import { noteFault } from "../board/faults.ts";
import { acknowledgements } from "../board/inbox.ts";
import { type ProcessId, type Run, tasksOfRun } from "../board/run.ts";
import { endOfJob } from "../board/run-rules.ts";
import type { Situation } from "../board/situation.ts";
import { HUMAN } from "../board/task.ts";
import { LOST_AFTER, SECOND } from "../board/time.ts";
import { endOfRun } from "../delivery/run-end.ts";
import { canceled } from "../runs/attend.ts";
import { steadyNow } from "../runs/awake-clock.ts";
import { holdsLifeline } from "../runs/lifeline.ts";
import { isSuspended, stateOf } from "../store/process-table.ts";
import { type Bridge, launchingRun, noteGlance, record, situationOf } from "./bridge.ts";
import { requireRun } from "./find-run.ts";
import { isSandboxed } from "./outlook.ts";
import { courierPatience, looks } from "./patience.ts";

interface Patience {
  timeoutSeconds?: number;
  /** Ends the wait, and leaves the run alone. */
  signal?: AbortSignal;
}

/** Returns the run once it has ended, or as it stands when the wait is over. */
export async function awaitRun(bridge: Bridge, input: string, { timeoutSeconds, signal }: Patience = {}): Promise<Run> {
  const startedAt = steadyNow();
  const deadline = startedAt + (timeoutSeconds ?? Number.POSITIVE_INFINITY) * SECOND;
  const strandedAt = () =>
    isSandboxed(bridge) && !launchingRun(bridge) ? startedAt + courierPatience(bridge) : Number.POSITIVE_INFINITY;
  let run = await requireRun(bridge, input);
  if (run.end) return run;
  for await (const _ of looks(bridge, signal, () => Math.min(deadline, run.unattended ? strandedAt() : deadline))) {
    run = await requireRun(bridge, run.id);
    if (run.end || steadyNow() >= deadline || signal?.aborted) break;
    if (run.unattended && steadyNow() >= strandedAt()) throw stranded(run);
  }
  return run;
}

/** Waits for a run that the caller has asked for. `signal` cancels it. */
export async function seeThrough(
  bridge: Bridge,
  id: string,
  signal: AbortSignal,
  timeoutSeconds?: number,
): Promise<Run> {
  const run = await awaitRun(bridge, id, { signal, timeoutSeconds });
  return noteSeen(bridge, !run.end && signal.aborted ? await cancelRun(bridge, id, String(signal.reason)) : run);
}

/** The caller is about to be shown the run's outcome, which is the receipt for it. */
export async function noteSeen(bridge: Bridge, run: Run): Promise<Run> {
  const task = run.end && taskInPlay(bridge.store.state, run.job?.task ?? "");
  await noteGlance(bridge, task && task.job === run.id ? acknowledgements([task], situationOf(bridge)) : []);
  return run;
}

/** For a caller that is not shown the outcome: it knows of its own cancel, but not of an answer that came before it. */
export async function noteCanceled(bridge: Bridge, run: Run): Promise<Run> {
  if (run.end?.status !== "canceled") return run;
  await noteSeen(bridge, run);
  await bridge.receipts.record("data");
  return run;
}

/** Returns once the run has ended, so that no process of it is left, or has been given up as lost. */
export async function cancelRun(
  bridge: Bridge,
  input: string,
  reason = `${bridge.caller.actor.name} asked for that`,
): Promise<Run> {
  const { id } = await requireRun(bridge, input);
  await record(bridge, (situation) => {
    const run = situation.board.runs.get(id);
    if (!run || run.canceled) return { events: [] };
    refuseStranger(run, situation);
    const { code, message } = canceled(reason);
    // One that nobody has taken has no supervisor to end it.
    if (run.unattended)
      return { events: endOfJob(run, { status: "canceled", error: { code, message } }, situation.board) };
    return { events: [{ type: "run.canceled", run: id, reason }] };
  });
  await getPastSuspension(bridge, id, reason);
  const run = await awaitRun(bridge, id, { timeoutSeconds: (2 * LOST_AFTER) / SECOND });
  if (run.end) return run;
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
async function getPastSuspension(bridge: Bridge, id: string, reason: string): Promise<void> {
  const run = bridge.store.state.runs.get(id);
  if (!run?.supervisor || run.machine) return;
  const { supervisor } = run;
  const state = stateOf(supervisor);
  if (state !== "suspended" && !(state === "unknown" && isSuspended(supervisor))) return;
  if (await holdsLifeline(supervisor)) return resume(supervisor);
  const { code, message, ending } = canceled(reason);
  const end = { status: "canceled", error: { code, message } } as const;
  await record(bridge, (world) => {
    if (!world.board.runs.has(id)) return { events: [] };
    return {
      events: run.job
        ? endOfJob(run, end, world.board)
        : endOfRun(id, { ...end, ending, output: "" }, world, bridge.config),
    };
  });
}

function resume({ pid }: ProcessId): void {
  try {
    process.kill(pid, "SIGCONT");
  } catch (error) {
    noteFault("resuming a run's supervisor", error);
  }
}

function refuseStranger(run: Run, { board, actor }: Situation): void {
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
