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
  type Task,
} from "../model/task.ts";
import type { Outline } from "../model/task-table.ts";
import { type CallerView, isVisible } from "../model/view.ts";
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
  const { tasks, unread } = callerView.board;
  const look = () => {
    const tally = tasks.tally();
    return { tally, items: inboxOf(callerView, [...tally.keys(), ...unread.values()]) };
  };
  let { tally, items } = look();
  // A task that is shown may stand for others that should be. Getting it brings those out.
  const standIns = items.slice(0, limit).filter(({ task }) => (tally.get(task) ?? 1) > 1);
  for (const { task } of standIns) tasks.get(task.id);
  if (standIns.length > 0) ({ tally, items } = look());

  const view = { shown: items.slice(0, limit), total: 0, working: 0, urgent: 0 };
  for (const { task, reason } of items) {
    const amount = tally.get(task) ?? 1;
    view.total += amount;
    if (reason === "working") view.working += amount;
    else if (task.priority !== "normal") view.urgent += amount;
  }
  return view;
}

export function involves({ to, from, reviewer, notices }: Outline, name: string): boolean {
  return to === name || to === null || from === name || reviewer === name || notices.some((one) => one.to === name);
}

/** Those of the tasks that belong in the caller's inbox, most urgent first. */
export function inboxOf(view: CallerView, tasks: Task[]): InboxItem[] {
  const items: InboxItem[] = [];
  const { name } = view.actor;
  for (const task of tasks) {
    if (!involves(task, name) || !isVisible(task, view)) continue;
    const duty = dutyOn(task, view);
    const isWork = duty !== undefined && duty !== "question" && duty !== "review";
    if (isWork && !isOffered(task, view)) continue;

    const notices = noticesFor(task, view);
    const isForAnotherSession = task.notices.some(({ to, kind }) => to === name && callsToAct(kind));
    const news = notices.findLast(({ kind }) => kind !== "comment") ?? notices.at(-1);
    const reason = news?.kind ?? (isForAnotherSession ? undefined : duty);
    if (reason) items.push({ task, reason, notices });
  }
  return items.sort(inboxOrder);
}

/** Replies come before new work of the same priority, so that a long queue cannot hide them. */
function inboxOrder(a: InboxItem, b: InboxItem): number {
  if (a.task.priority !== b.task.priority) return byUrgency(a.task, b.task);
  return Number(a.reason === "task") - Number(b.reason === "task") || byUrgency(a.task, b.task);
}

function dutyOn(task: Task, view: CallerView): Reason | undefined {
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
function noticesFor(task: Task, view: CallerView): Notice[] {
  const { name, session } = view.actor;
  return task.notices.filter((notice) => {
    if (notice.to === null) return task.from !== name;
    if (notice.to !== name) return false;
    return session === undefined || !isKeptForAnother(notice, view);
  });
}

export function isKeptForAnother({ session, to }: Notice, view: CallerView): boolean {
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
