// What each action does to a task besides its status, and who hears of it.

import type { TaskChanged } from "../model/events.ts";
import { nameInRole, type StoredAction } from "../model/lifecycle.ts";
import { type Actor, isSpokenFor, lastReport, type Notice, type NoticeKind, type Task } from "../model/task.ts";

interface Step {
  event: TaskChanged;
  /** The task as it was. */
  before: Task;
  actor: Actor;
  at: string;
}

type Recipient = Pick<Notice, "kind" | "to">;

interface Effect {
  /** A holder that did not take this step itself has lost the task by it, and may still report late. */
  endsClaim?: true;
  /** So has a run that was woken for it, and has not claimed it. */
  withdraws?: true;
  /** The task has its new status already. */
  apply?(task: Task, step: Step): void;
  /** A name gets one notice from a commit, and the last counts. */
  tell(task: Task, before: Task): Recipient[];
}

const HAND_IN: Effect = {
  endsClaim: true,
  apply(task, step) {
    if (task.status === "completed") return complete(task);
    if (asksForReview(step.event))
      task.reviewer = task.requiredReviewer ?? step.event.reviewer ?? task.reviewer ?? task.from;
    park(task, step);
  },
  tell: whoIsNext,
};

/** The board has seen to its code. */
const PASSING_ON: Effect = {
  apply(task) {
    if (task.status === "completed") complete(task);
  },
  tell: whoIsNext,
};

const FAILURE: Effect = { endsClaim: true, apply: letGo, tell: (task) => [sender(task, "failed")] };

export const EFFECTS: Record<StoredAction, Effect> = {
  claim: {
    endsClaim: true,
    apply(task, { event, actor, at }) {
      task.to = actor.name;
      task.claimedIn = event.workTree;
      task.lastAsk = task.isPassedOn = undefined;
      task.holder = { ...actor, since: at };
    },
    tell: () => [],
  },
  question: {
    endsClaim: true,
    apply(task, step) {
      task.resumeAt = step.before.status;
      task.lastAsk = undefined;
      park(task, step);
    },
    tell: (task) => [sender(task, "question")],
  },
  answer: {
    apply(task, { at }) {
      task.resumeAt = undefined;
      // The holder's silence counts from here: until now it was waiting.
      task.holder = task.holder && task.status === "working" ? { ...task.holder, since: at } : undefined;
    },
    tell: (task) => [assignee(task, "answer")],
  },
  review: HAND_IN,
  done: HAND_IN,
  approve: { ...PASSING_ON, tell: (task) => [assignee(task, "approved"), ...whoIsNext(task)] },
  pass: PASSING_ON,
  landed: PASSING_ON,
  return: { tell: (task) => [assignee(task, "changes")] },
  recheck: { tell: () => [] },
  land: {
    apply(task) {
      task.result = task.runId = undefined;
    },
    tell: () => [],
  },
  undo: { tell: () => [] },
  undone: {
    apply(task) {
      task.result = undefined;
    },
    // Whoever has asked for it reads the outcome.
    tell: (task) =>
      task.thread?.findLast(({ kind }) => kind === "undo")?.by === task.from ? [] : [sender(task, "undone")],
  },
  changes: { tell: (task) => [assignee(task, "changes")] },
  fail: FAILURE,
  expire: FAILURE,
  release: {
    endsClaim: true,
    apply(task, { before }) {
      if (before.status === "pending") task.isPassedOn = true;
      letGo(task);
      if (task.takenFrom) Object.assign(task, { to: task.takenFrom, takenFrom: undefined });
    },
    // Its sender has nothing to do about a task that goes on in a run.
    tell: (task, before) => [
      ...(before.status === "pending" || before.takenFrom ? [] : [sender(task, "released")]),
      assignee(task, "task"),
    ],
  },
  attach: {
    endsClaim: true,
    withdraws: true,
    apply(task, { actor, at }) {
      task.takenFrom ??= task.to ?? undefined;
      task.to = actor.name;
      task.holder = { ...actor, since: at };
      task.runId = task.resumeAt = undefined;
    },
    tell: () => [],
  },
  abandon: {
    endsClaim: true,
    apply(task) {
      task.abandoned = (task.abandoned ?? 0) + 1;
      letGo(task);
    },
    tell: (task) => [task.status === "failed" ? sender(task, "failed") : assignee(task, "task")],
  },
  putOff: {
    endsClaim: true,
    apply(task) {
      task.runId = undefined;
      letGo(task);
    },
    tell: (task) => [assignee(task, "task")],
  },
  cancel: {
    endsClaim: true,
    withdraws: true,
    apply: letGo,
    tell: (task, before) => [...lastAssignee(before, "canceled"), sender(task, "canceled")],
  },
  reassign: {
    endsClaim: true,
    withdraws: true,
    apply: passOn,
    tell: (task, before) => [...lastAssignee(before, "reassigned"), assignee(task, "task")],
  },
  handoff: {
    endsClaim: true,
    withdraws: true,
    apply(task, step) {
      if (task.to) Object.assign(task.thread?.at(-1) ?? {}, { left: task.to });
      passOn(task, step);
    },
    tell: (task, before) => [...lastAssignee(before, "reassigned"), sender(task, "handoff"), assignee(task, "task")],
  },
  reopen: {
    apply(task, { event }) {
      task.result = task.abandoned = task.runId = task.spent = undefined;
      task.unmet = event.unmet;
      if (task.step)
        task.step = { ...task.step, waits: true, isSkipped: undefined, isExcused: undefined, isPaused: undefined };
      letGo(task);
    },
    tell: (task) => [assignee(task, task.status === "pending" ? "task" : "changes")],
  },
  comment: {
    tell(task) {
      const reviewer = task.status === "review_requested" ? task.reviewer : undefined;
      // The assignee of a task that is held back gets the thread with the task.
      const worker = task.held || isSpokenFor(task) ? undefined : task.to;
      const names = new Set([task.from, worker ?? task.from, reviewer ?? task.from]);
      return [...names].map((to) => ({ kind: "comment", to }));
    },
  },
};

export function asksForReview({ action, status, reviewer }: TaskChanged): boolean {
  return action === "review" || status === "review_requested" || (status !== "completed" && reviewer !== undefined);
}

function whoIsNext(task: Task): Recipient[] {
  if (task.status === "completed") return [sender(task, "result")];
  return task.status === "review_requested" ? [{ kind: "review", to: nameInRole("reviewer", task) }] : [];
}

function park(task: Task, { actor, at }: Step): void {
  task.holder = { ...actor, since: at, parked: true };
}

function complete(task: Task): void {
  task.result = lastReport(task)?.body ?? "";
  task.holder = undefined;
}

function passOn(task: Task, { event }: Step): void {
  task.to = event.to ?? null;
  task.unassigned = task.conversation = task.abandoned = task.runId = task.lastAsk = undefined;
  task.isPassedOn = task.takenFrom = undefined;
  letGo(task);
}

function letGo(task: Task): void {
  task.holder = task.resumeAt = undefined;
  if (task.status !== "pending") return;
  // The last assignee chose that reviewer, who may well be the next assignee.
  task.reviewer = undefined;
  if (task.unassigned) task.to = null;
}

function sender({ from }: Task, kind: NoticeKind): Recipient {
  return { kind, to: from };
}

function assignee({ to }: Task, kind: NoticeKind): Recipient {
  return { kind, to };
}

/** An assignee that never saw the task need not hear that it has gone. */
function lastAssignee(before: Task, kind: NoticeKind): Recipient[] {
  const hasSeenIt = before.attempts?.some(({ to, channel }) => to === before.to && channel !== "notification");
  return hasSeenIt && !isSpokenFor(before) ? [assignee(before, kind)] : [];
}
