import { oneLine, shorten } from "../base/text.ts";
import { isoTime, MAX_BACKOFF, SECOND } from "../base/time.ts";
import { findNotice } from "../board/inbox/evolve-delivery.ts";
import { type NoticeRef, taskInPlay } from "../board/model/board.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Run, RunEnd } from "../board/model/run.ts";
import { isClaimable, type Notice, type Task } from "../board/model/task.ts";
import type { BoardView } from "../board/model/view.ts";
import { moveTask } from "../board/tasks/move.ts";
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

/** What follows from a run's end. Its exit code proves nothing: only what it did on the board counts. */
export function endOfRun(id: string, outcome: Outcome, view: BoardView, config: Config): BoardEvent[] {
  const run = view.board.runs.get(id);
  if (!run) return [];
  // What a fallback is about to take over has not failed, however often it was tried.
  const mayMove = outcome.error?.code === "RATE_LIMITED" && hasFallback(run.agent, config);
  const mostLaunches = config.wake.launchesPerItem + Number(mayMove);
  const unfinished = [
    ...unacknowledged(run, outcome, view, mostLaunches),
    ...onlySeen(run, outcome, view, mostLaunches),
    ...givenBack(run, outcome, view, mayMove),
  ];
  // A run that got its work done may merely have been talking about rate limits.
  const hasLeftWork = unfinished.length > 0 || hasLeftUnclaimed(run, view);
  const coolUntil = hasLeftWork ? cooldownAfter(run.agent, outcome.error, view.now, config) : undefined;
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

function hasLeftUnclaimed({ agent, items }: Run, { board }: BoardView): boolean {
  return items
    .flatMap(({ task }) => board.tasks.get(task) ?? [])
    .some((task) => task.to === agent && isClaimable(task));
}

function unacknowledged(run: Run, outcome: Outcome, { board, now }: BoardView, mostLaunches: number): BoardEvent[] {
  const detail = failureOf(run, outcome, "taking it");
  return run.items.flatMap((item) => {
    const task = taskInPlay(board, item.task);
    const notice = task && findNotice(task, item);
    return notice ? nextTry(item, notice, detail, run.canceled ? 0 : mostLaunches, now) : [];
  });
}

/**
 * Looking at an item is not acting on it, so it goes back into the outbox. After a run that ended well there is no
 * retry, as the next would do the same. If that run left a task unclaimed, its sender hears in any case.
 */
function onlySeen(run: Run, outcome: Outcome, { board, now }: BoardView, mostLaunches: number): BoardEvent[] {
  const detail = failureOf(run, outcome, "acting on it");
  const hasEndedWell = outcome.status === "completed";
  return board.tasks
    .where(({ seenBy, status }) => seenBy?.run === run.id && status !== "working")
    .flatMap((task): BoardEvent[] => {
      const notice = task.seenBy?.notice;
      if (!notice || (hasEndedWell && isClaimable(task))) return [];
      const item = { task: task.id, seq: notice.seq, to: notice.to };
      const launches = run.canceled || hasEndedWell ? 0 : mostLaunches;
      return [{ type: "delivery.returned", task: task.id }, nextTry(item, notice, detail, launches, now)];
    });
}

function failureOf({ id }: Run, { ending, output }: Outcome, what: string): string {
  const lastWords = output ? `: ${shorten(oneLine(output.slice(-300)), 300)}` : "";
  return `${id} ${ending} without ${what}${lastWords}`;
}

/** `mostLaunches` is 0 for a run that was canceled: whoever cancels a run does not want the next. */
function nextTry(
  item: NoticeRef,
  { launches = 1 }: Notice,
  detail: string,
  mostLaunches: number,
  now: number,
): BoardEvent {
  const attempt = { type: "delivery.attempted", ...item, channel: "launch", detail } as const;
  if (launches >= mostLaunches) return { ...attempt, outcome: "failed", hold: { reason: "exhausted", detail } };
  const until = isoTime(now + Math.min(FIRST_BACKOFF * 4 ** (launches - 1), MAX_BACKOFF));
  return { ...attempt, outcome: "retry_wait", hold: { reason: "backoff", detail, until } };
}

function givenBack(
  run: Run,
  { ending, output, logPath }: Outcome,
  { board }: BoardView,
  mayMove: boolean,
): BoardEvent[] {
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
    .map((task) =>
      moveTask(task, task.abandoned && !run.canceled && !mayMove ? "giveUp" : "abandon", {
        body: body.flat().join("\n"),
        wake: run.canceled ? undefined : true,
      }),
    );
}
