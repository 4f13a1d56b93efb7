import { oneLine, shorten } from "../../base/text.ts";
import { isoTime, MAX_BACKOFF, SECOND, timeOf } from "../../base/time.ts";
import { findNotice } from "../inbox/evolve-delivery.ts";
import { type Board, type NoticeRef, taskInPlay } from "../model/board.ts";
import type { BoardEvent, TaskChanged } from "../model/events.ts";
import { type Run, tasksOfRun } from "../model/run.ts";
import { isClaimable, type Notice, type Task } from "../model/task.ts";
import { isWorkedOn } from "../model/task-table.ts";
import type { BoardView } from "../model/view.ts";
import { moveTask } from "../tasks/move.ts";
import type { Consequences, Outcome } from "./run-end.ts";

/** The pause before the second launch. It grows fourfold each time. */
const FIRST_BACKOFF = 2 * SECOND;

/** In the place of the most launches, for one that is not held against its items. */
const UNCOUNTED = Number.POSITIVE_INFINITY;

/** For a run that reports through the board. Its exit code proves nothing: only what it did there counts. */
export function endOnBoard(run: Run, outcome: Outcome, view: BoardView, launchesPerItem: number): Consequences {
  const { ending: summary, output, status, coolUntil, mayMove = false } = outcome;
  const mostLaunches = isNobodysFault(outcome, view) ? UNCOUNTED : launchesPerItem + Number(mayMove);
  const instead = [...overBudget(run, outcome, view), ...handedOn(run, outcome, view)];
  const isSettled = (event: BoardEvent) => "task" in event && instead.some(({ task }) => task === event.task);
  const events = [
    ...[
      ...unacknowledged(run, outcome, view, mostLaunches),
      ...onlySeen(run, outcome, view, mostLaunches),
      ...givenBack(run, outcome, view),
    ].filter((event) => !isSettled(event)),
    ...instead,
  ];
  // A run that got its work done may merely have been talking about rate limits.
  const hasLeftWork = events.length > 0 || hasLeftUnclaimed(run, view);
  const end = { summary, coolUntil: hasLeftWork ? coolUntil : undefined };
  if (status !== "completed" || !hasLeftWork) return { events, end };
  const error = { code: "AGENT_FAILED", message: `It ${summary}, and left work undone.`, tail: output } as const;
  return { events, end: { ...end, status: "failed", error } };
}

/** It has met a limit that its work is going to wait for. The limit on a chain still ends a series of such runs. */
function isNobodysFault({ isPutOff, coolUntil, mayMove }: Outcome, { now }: BoardView): boolean {
  return isPutOff === true || (!mayMove && timeOf(coolUntil) > now);
}

/** The work that a woken run was started for, and has not brought to an end, a question or a review. */
export function leftUndone(run: Run, { tasks }: Board): Task[] {
  return tasksOfRun(run)
    .flatMap((id) => tasks.get(id) ?? [])
    .filter(
      (task) => task.to === run.agent && (isClaimable(task) || (task.status === "working" && isHeldBy(task, run))),
    );
}

function overBudget(run: Run, outcome: Outcome, { board }: BoardView): TaskChanged[] {
  const tasks = outcome.isSpent && !run.canceled ? leftUndone(run, board) : [];
  return tasks.map((task) => moveTask(task, "endFailed", { body: reportOn(run, outcome), wake: true }));
}

function handedOn(run: Run, { heirs = [], isSpent }: Outcome, { board }: BoardView): TaskChanged[] {
  return (run.canceled || isSpent ? [] : leftUndone(run, board)).flatMap((task) => {
    const heir = heirs.find((one) => one.task === task.id);
    return heir ? moveTask(task, "handoff", { to: heir.to, body: heir.brief, wake: true }) : [];
  });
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
    if (notice && wasNeverUsable(outcome)) return unavailable(item, outcome);
    return notice ? nextTry(item, notice, detail, run.canceled ? 0 : mostLaunches, now) : [];
  });
}

/** Its program has turned out to be too old, or to be gone, before anything was started. Trying again would not help. */
export function wasNeverUsable({ error, last }: Outcome): boolean {
  return error?.code === "NOT_INSTALLED" && !last?.launches;
}

function unavailable(item: NoticeRef, { error }: Outcome): BoardEvent {
  const detail = error?.message.replace(/\.$/, "") ?? "";
  const hold = { reason: "unavailable", detail } as const;
  return { type: "delivery.attempted", ...item, channel: "launch", outcome: "failed", detail, hold, isUncounted: true };
}

/**
 * Looking at an item is not acting on it, so it goes back into the outbox. After a run that ended well there is no
 * retry, as the next would do the same. If that run left a task unclaimed, its sender hears in any case.
 */
function onlySeen(run: Run, outcome: Outcome, { board, now }: BoardView, mostLaunches: number): BoardEvent[] {
  const detail = failureOf(run, outcome, "acting on it");
  const hasEndedWell = outcome.status === "completed";
  return board.tasks
    .where(
      ({ seenBy, status }) => seenBy?.run === run.id && status !== "working",
      ({ isSeenByRun }) => isSeenByRun === true,
    )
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
  const isUncounted = mostLaunches === UNCOUNTED || undefined;
  return { ...attempt, outcome: "retry_wait", hold: { reason: "backoff", detail, until }, isUncounted };
}

function givenBack(run: Run, outcome: Outcome, view: BoardView): BoardEvent[] {
  const { board } = view;
  const body = (outcome.isPutOff ? putOffReport : reportOn)(run, outcome);
  const details = { body, wake: run.canceled ? undefined : true } as const;
  const moveFor = ({ abandoned }: Task) => {
    if (!run.canceled && isNobodysFault(outcome, view)) return "putOff";
    return abandoned && !run.canceled && !outcome.mayMove ? "giveUp" : "abandon";
  };
  // An answer that it has not seen yet will launch the next run.
  return board.tasks
    .where(
      ({ status, holder }) => status === "working" && (holder?.session === run.id || holder?.parked === true),
      isWorkedOn,
    )
    .filter((task) => isHeldBy(task, run) && !task.notices.some(({ kind }) => kind === "answer"))
    .map((task) => moveTask(task, moveFor(task), details));
}

/** The next run reads this too. */
export function putOffReport({ agent, id }: Run, { ending, last }: Outcome): string {
  const rest = last?.launches ? " Any edits that it made are still there, to go on from." : "";
  return `The run of ${agent} (${id}) ${ending}.${rest}`;
}

function isHeldBy({ id, holder }: Task, run: Run): boolean {
  if (holder?.session === run.id) return true;
  return holder?.parked === true && run.items.some((item) => item.task === id && item.to === holder.name);
}

function reportOn({ agent, id }: Run, { ending, output, logPath, last, error }: Outcome): string {
  if (error && last?.launches === 0 && error.code === "BAD_OPTION")
    return `${id} of ${agent} could not start. ${error.message}`;
  return [
    `The run of ${agent} (${id}) ${ending} before finishing the task.`,
    logPath ? `Its log is ${logPath}` : [],
    output ? `Its last output:\n${output}` : [],
  ]
    .flat()
    .join("\n");
}
