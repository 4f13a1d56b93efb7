import { taskInPlay } from "../board/board.ts";
import type { BoardEvent } from "../board/events.ts";
import { findNotice } from "../board/evolve-delivery.ts";
import type { Run, RunEnd } from "../board/run.ts";
import type { World } from "../board/situation.ts";
import { type Hold, isClaimable, type Task } from "../board/task.ts";
import { oneLine, shorten } from "../board/text.ts";
import { isoTime, MINUTE, SECOND } from "../board/time.ts";
import { cooldownAfter, hasFallback } from "../runs/cooldown.ts";
import type { Config } from "../settings/config.ts";

export interface Outcome extends RunEnd {
  /** Completes the sentence "The run …". */
  ending: string;
  output: string;
  logPath?: string;
  notes?: BoardEvent[];
}

/** The pause before the second launch. It grows fourfold each time. */
const FIRST_BACKOFF = 2 * SECOND;
const MAX_BACKOFF = 10 * MINUTE;

/** What follows from a run's end. Its exit code proves nothing: only what it did on the board counts. */
export function endOfRun(id: string, outcome: Outcome, world: World, config: Config): BoardEvent[] {
  const run = world.board.runs.get(id);
  if (!run) return [];
  // What a fallback is about to take over has not failed, however often it was tried.
  const mayMove = outcome.error?.code === "RATE_LIMITED" && hasFallback(run.agent, config);
  const mostLaunches = config.wake.launchesPerItem + Number(mayMove);
  const unfinished = [...unacknowledged(run, outcome, world, mostLaunches), ...givenBack(run, outcome, world, mayMove)];
  // A run that got its work done may merely have been talking about rate limits.
  const hasLeftWork = unfinished.length > 0 || hasLeftUnclaimed(run, world);
  const coolUntil = hasLeftWork ? cooldownAfter(run.agent, outcome.error, world.now, config) : undefined;
  const { ending: summary, notes = [], last, sessionUsage, output } = outcome;
  const { status, error }: RunEnd =
    outcome.status === "completed" && hasLeftWork
      ? {
          status: "failed",
          error: { code: "AGENT_FAILED", message: `It ${summary}, and left work undone.`, tail: output },
        }
      : outcome;
  return [
    ...notes,
    ...unfinished,
    { type: "run.ended", run: id, summary, coolUntil, status, error, last, sessionUsage },
  ];
}

function hasLeftUnclaimed({ agent, items }: Run, { board }: World): boolean {
  return items
    .flatMap(({ task }) => board.tasks.get(task) ?? [])
    .some((task) => task.to === agent && isClaimable(task));
}

function unacknowledged(
  run: Run,
  { ending, output }: Outcome,
  { board, now }: World,
  mostLaunches: number,
): BoardEvent[] {
  const lastWords = output ? `: ${shorten(oneLine(output.slice(-300)), 300)}` : "";
  const detail = `${run.id} ${ending} without taking it${lastWords}`;
  return run.items.flatMap((item): BoardEvent[] => {
    const task = taskInPlay(board, item.task);
    const notice = task && findNotice(task, item);
    if (!notice) return [];
    const launches = notice.launches ?? 1;
    const attempt = { type: "delivery.attempted", ...item, channel: "launch", detail } as const;
    // Whoever cancels a run does not want the next.
    if (run.canceled || launches >= mostLaunches)
      return [{ ...attempt, outcome: "failed", hold: { reason: "exhausted", detail } }];
    const hold: Hold = {
      reason: "backoff",
      detail,
      until: isoTime(now + Math.min(FIRST_BACKOFF * 4 ** (launches - 1), MAX_BACKOFF)),
    };
    return [{ ...attempt, outcome: "retry_wait", hold }];
  });
}

function givenBack(run: Run, { ending, output, logPath }: Outcome, { board }: World, mayMove: boolean): BoardEvent[] {
  const isInHand = ({ id, status, holder, notices }: Task) => {
    // An answer that it has not seen yet will launch the next run.
    if (status !== "working" || notices.some(({ kind }) => kind === "answer")) return false;
    return (
      holder?.session === run.id ||
      (holder?.parked && run.items.some((item) => item.task === id && item.to === holder.name))
    );
  };
  const body = [
    `The run of ${run.agent} (${run.id}) ${ending} before finishing the task.`,
    logPath ? `Its log is ${logPath}` : [],
    output ? `Its last output:\n${output}` : [],
  ];
  return board.tasks
    .where(({ status }) => status === "working")
    .filter(isInHand)
    .map(({ id, abandoned }) => ({
      type: "task.changed",
      task: id,
      action: "abandon",
      status: abandoned && !run.canceled && !mayMove ? "failed" : "pending",
      body: body.flat().join("\n"),
      wake: run.canceled ? undefined : true,
    }));
}
