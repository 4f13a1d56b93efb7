import { HUMAN } from "../../base/names.ts";
import { isoTime } from "../../base/time.ts";
import type { DeliveryEvent } from "../model/events.ts";
import { nameInRole } from "../model/lifecycle.ts";
import { sessionState } from "../model/presence.ts";
import {
  byUrgency,
  callsToAct,
  handsOverWork,
  isSpokenFor,
  type Notice,
  type NoticeKind,
  rankOfPriority,
  type Task,
} from "../model/task.ts";
import { type Batch, batchOf, firstIds, type NoticeOutline, type Outline, type Summary } from "../model/task-table.ts";
import { type CallerView, isVisible, ownRun } from "../model/view.ts";
import { holds, isUpForGrabs } from "./claims.ts";
import { acknowledge, findNotice } from "./evolve-delivery.ts";
import { isOffered } from "./windows.ts";

/** Why a task is in an inbox: news, work in hand, or work whose holder has left it. */
export type Reason = NoticeKind | "working" | "unattended";

export interface InboxItem {
  task: Task;
  reason: Reason;
  /** What the caller has not acknowledged yet, oldest first. */
  notices: Notice[];
}

export interface InboxView {
  /** The most urgent items. */
  shown: InboxItem[];
  total: number;
  working: number;
  /** How many of the others are above normal priority. */
  urgent: number;
}

/** All that the caller has to act on or has not seen. */
export function viewInbox(callerView: CallerView, limit: number): InboxView {
  const { board } = callerView;
  const view = { total: 0, working: 0, urgent: 0 };
  const ranked = [];
  for (const { task, ids } of [...batchesFor(callerView), ...Array.from(board.unread.values(), batchOf)]) {
    const reason = reasonFor(task, callerView);
    if (!reason) continue;
    ranked.push({ rank: rankOf({ task, reason }), ids });
    view.total += ids.length;
    if (reason === "working") view.working += ids.length;
    else if (task.priority !== "normal") view.urgent += ids.length;
  }
  const first = firstIds(ranked, limit).flatMap((id) => board.unread.get(id) ?? board.tasks.get(id) ?? []);
  return { shown: inboxOf(callerView, first), ...view };
}

/** All the tasks that may be in the caller's inbox, and some more. */
export function batchesFor(view: CallerView): Batch[] {
  const { tasks } = view.board;
  // Whether a task is in its run's prompt cannot be told from an outline.
  for (const { task } of ownRun(view)?.items ?? []) tasks.get(task);
  return tasks.batches((summary) => mayConcern(summary, view));
}

export function mayConcern(summary: Summary, view: CallerView): boolean {
  return (summary.names.includes(view.actor.name) || summary.names.includes(null)) && isVisible(summary, view);
}

/** Those in whose inbox it may be, whatever becomes of their sessions. Null is anyone. */
export function namesWithInterest(task: Task): (string | null)[] {
  const { status, to, from, held, notices } = task;
  const isAssignees = status === "pending" || status === "changes_requested" || status === "working";
  const asked = status === "input_required" ? from : status === "review_requested" ? nameInRole("reviewer", task) : [];
  const onDuty = held || isSpokenFor(task) ? [] : isAssignees ? to : asked;
  return [...new Set(notices.map((notice) => notice.to).concat(onDuty))].sort();
}

export function involves({ to, from, reviewer, notices }: Outline, name: string): boolean {
  return to === name || to === null || from === name || reviewer === name || notices.some((one) => one.to === name);
}

/** Those of the tasks that belong in the caller's inbox, most urgent first. */
export function inboxOf(view: CallerView, tasks: Task[]): InboxItem[] {
  const items: InboxItem[] = [];
  for (const task of tasks) {
    const reason = reasonFor(task, view);
    if (reason) items.push({ task, reason, notices: noticesFor(task, view) });
  }
  return items.sort((a, b) => rankOf(a) - rankOf(b) || byUrgency(a.task, b.task));
}

function reasonFor(task: Outline, view: CallerView): Reason | undefined {
  const { name } = view.actor;
  if (!involves(task, name) || !isVisible(task, view)) return undefined;
  const duty = dutyOn(task, view);
  const isWork = duty !== undefined && duty !== "question" && duty !== "review";
  if (isWork && !isOffered(task, view)) return undefined;

  const notices = noticesFor(task, view);
  const isForAnotherSession = task.notices.some(({ to, kind }) => to === name && callsToAct(kind));
  const news = notices.findLast(({ kind }) => kind !== "comment") ?? notices.at(-1);
  return news?.kind ?? (isForAnotherSession ? undefined : duty);
}

/** Replies come before new work of the same priority, so that a long queue cannot hide them. */
function rankOf({ task, reason }: { task: Outline; reason: Reason }): number {
  return 2 * rankOfPriority(task) + Number(reason === "task");
}

function dutyOn(task: Outline, view: CallerView): Reason | undefined {
  const { name } = view.actor;
  if (task.held || isSpokenFor(task)) return undefined;
  switch (task.status) {
    case "pending":
      return task.to === name || (task.to === null && task.from !== name) ? "task" : undefined;
    case "changes_requested":
      return task.to === name ? "changes" : undefined;
    case "working":
      if (task.to !== name) return undefined;
      if (holds(task, view)) return "working";
      return isUpForGrabs(task, view) ? "unattended" : undefined;
    case "input_required":
      return task.from === name ? "question" : undefined;
    case "review_requested":
      return nameInRole("reviewer", task) === name ? "review" : undefined;
    case "checking":
    case "landing":
    case "completed":
    case "failed":
    case "canceled":
      return undefined;
  }
}

/** A reply is kept for the session that waits for it, for as long as that session lives. */
function noticesFor<One extends NoticeOutline>(task: { from: string; notices: One[] }, view: CallerView): One[] {
  const { name, session } = view.actor;
  return task.notices.filter((notice) => {
    if (notice.to === null) return task.from !== name;
    if (notice.to !== name) return false;
    return session === undefined || !isKeptForAnother(notice, view);
  });
}

export function isKeptForAnother({ session, to }: NoticeOutline, view: CallerView): boolean {
  if (session === undefined || session === view.actor.session) return false;
  const waiting = view.board.sessions.get(session);
  // A session that goes by another name would never be told.
  return waiting?.name === to && sessionState(session, view) !== "gone";
}

const FAILURES: ReadonlySet<NoticeKind> = new Set([
  "failed",
  "undelivered",
  "orphaned",
  "stuck",
  "stalled",
  "held",
  "denied",
  "refused",
]);

/** A list scrolls by, or is run by a script, so a failure stays before the person until it is opened or dismissed. */
export function staysUntilOpened({ kind, to }: Notice): boolean {
  return to === HUMAN && FAILURES.has(kind);
}

/** The receipts for a task in a list. */
export function listReceipts(task: Task, view: CallerView): DeliveryEvent[] {
  return acknowledgements([task], view, (notice) => !staysUntilOpened(notice));
}

/** A task as it will be once the reply that shows it has been given, which is before anybody can read that reply. */
export function withReceipts(task: Task, receipts: DeliveryEvent[], { actor, now }: CallerView): Task {
  if (receipts.length === 0) return task;
  const copy = { ...task };
  const at = isoTime(now);
  for (const receipt of receipts) {
    const notice = "seq" in receipt && findNotice(copy, receipt);
    if (notice) acknowledge(copy, notice, { actor, at, heardAt: at, seq: 0, offset: 0, event: 0 });
  }
  return copy;
}

/** The receipts for tasks that the caller's own command has shown it. Only a claim acknowledges an open task. */
export function acknowledgements(
  tasks: Task[],
  view: CallerView,
  isShown: (notice: Notice) => boolean = () => true,
): DeliveryEvent[] {
  const { session } = view.actor;
  // Looking at what it has just sent to its own name must not stop the task from reaching another session.
  const isOwnTask = (task: Task) => session !== undefined && task.fromSession === session;
  return tasks.flatMap((task) =>
    noticesFor(task, view)
      .filter(isShown)
      .filter(({ to, kind }) => to !== null && !(kind === "task" && isOwnTask(task)))
      .filter(({ kind }) => !handsOverWork(kind) || isOffered(task, view))
      .map(({ seq, to }): DeliveryEvent => ({ type: "delivery.acknowledged", task: task.id, seq, to })),
  );
}
