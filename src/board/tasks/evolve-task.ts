import { keepText } from "../../base/text.ts";
import { deadEndOf } from "../inbox/dependencies.ts";
import { acknowledge, addAttempt, raise, startAfresh } from "../inbox/evolve-delivery.ts";
import type { Board } from "../model/board.ts";
import { evolveCode } from "../model/code.ts";
import type { EntryKind, EventContext, TaskChanged, TaskSent } from "../model/events.ts";
import { nameInRole } from "../model/lifecycle.ts";
import { actorKey, isSpokenFor, lastReport, type Notice, type NoticeKind, type Task } from "../model/task.ts";
import { WORKFLOW } from "../model/workflow.ts";
import { holdBack, tellStuck, updateFollowers } from "./evolve-dependencies.ts";
import { noteProgress } from "./evolve-workflow.ts";
import { applyMove } from "./move.ts";

export function createTask(board: Board, event: TaskSent, context: EventContext): void {
  const { type: _, task: id, body, wake, subject, ...details } = event;
  const { actor, at, seq, offset } = context;
  const task: Task = {
    id,
    status: "pending",
    subject,
    from: actor.name,
    ...details,
    body: keepText(body, { seq, offset, event: context.event }),
    createdAt: at,
    updatedAt: at,
    delivery: "queued",
    notices: [],
  };
  if (actor.session) task.fromSession = actor.session;
  if (task.to === null) task.unassigned = true;
  const run = board.runs.get(actor.session ?? "");
  if (run) task.depth = run.depth;
  raise(task, { kind: "task", to: task.to, wake, chain: run?.chain }, context);
  holdBack(task);
  board.tasks.set(id, task);
  board.nextId = Math.max(board.nextId, Number(id) + 1);
}

export function changeTask(board: Board, event: TaskChanged, context: EventContext): void {
  const task = board.tasks.get(event.task);
  if (!task) return;
  const { actor } = context;
  const before = { ...task };
  const entry = hasEntry(event) ? addEntry(task, entryKind(event), event.body ?? "", context) : undefined;
  if (event.action === "handoff" && task.to) Object.assign(task.thread?.at(-1) ?? {}, { left: task.to });
  task.updatedAt = context.at;
  if (event.action !== "comment") {
    closeNotices(task, event, context);
    move(task, event, context);
    evolveCode(task, event, context);
  }

  const run = board.runs.get((event.action === "abandon" ? before.holder?.session : actor.session) ?? "");
  if (run?.conversation && actor.name === task.to) task.conversation = run.conversation;
  for (const { kind, to } of event.quiet ? [] : whoToTell(task, before, event)) {
    if (isWorkflowsOwnNews(task, kind, to)) continue;
    const session = waitingSession(kind, to, task, before);
    const isOwnDoing = to === actor.name && (session === undefined || session === actor.session);
    const isRunsDoing = task.runId !== undefined && task.runId === actor.session;
    if (isOwnDoing && !isRunsDoing && !WORTH_TELLING_ONESELF.has(kind)) continue;
    raise(task, { kind, to, entry, session, wake: event.wake, chain: run?.chain }, context);
  }
  if (event.action === "comment") return;
  holdBack(task);
  noteProgress(board, task, before.status);
  // A sender that made this change reads of the dead end in the reply.
  if (deadEndOf(task) && actor.name !== task.from) tellStuck(task, context);
  updateFollowers(board, task, { before: before.status, wake: event.wake }, context);
}

/** Whoever starts a workflow hears how it has ended, and not how each step has. */
function isWorkflowsOwnNews({ step, from }: Task, kind: NoticeKind, to: string | null): boolean {
  if (to === WORKFLOW) return true;
  if (!step) return false;
  return to === from && ["result", "failed", "canceled"].includes(kind)
    ? true
    : step.waits === true && kind !== "comment";
}

/** Another session of the same name may be the one to pick these up. */
const WORTH_TELLING_ONESELF: ReadonlySet<NoticeKind> = new Set(["task", "changes", "answer"]);

export function addEntry(task: Task, kind: EntryKind, body: string, context: EventContext): number {
  const { actor, at, seq, offset, event } = context;
  task.thread ??= [];
  return task.thread.push({ kind, by: actor.name, at, body: keepText(body, { seq, offset, event }) }) - 1;
}

function hasEntry({ action, body }: TaskChanged): boolean {
  return action !== "claim" || body !== undefined;
}

function entryKind({ action, status }: TaskChanged): EntryKind {
  if (action !== "done") return action;
  return status === "completed" ? "result" : "review";
}

/** A change of state makes earlier news about the task stale. Comments and hand-offs are still worth reading. */
function closeNotices(task: Task, { action }: TaskChanged, context: EventContext): void {
  const { name } = context.actor;
  if (action === "claim") {
    task.delivery = "acknowledged";
    addAttempt(task, { channel: "command", outcome: "claimed", at: context.at, to: name });
  } else {
    for (const notice of task.notices) {
      if (notice.to === name && notice.kind !== "comment") acknowledge(task, notice, context);
    }
  }
  const isKept = ({ kind }: Notice) => kind === "comment" || kind === "handoff";
  task.notices = task.notices.filter((notice) => isKept(notice) && !(action === "claim" && notice.to === name));
  startAfresh(task);
}

function move(task: Task, event: TaskChanged, { actor, at }: EventContext): void {
  const previous = task.status;
  applyMove(task, event);
  if (event.files) task.changedFiles = [...new Set([...(task.changedFiles ?? []), ...event.files])];

  const { holder } = task;
  if (holder && actorKey(holder) !== actorKey(actor) && ENDS_A_CLAIM.has(event.action)) {
    task.displaced = [...new Set([...(task.displaced ?? []), actorKey(holder)])];
  }

  switch (event.action) {
    case "claim":
      task.to = actor.name;
      task.claimedIn = event.workTree;
      task.holder = { ...actor, since: at };
      break;
    case "question":
      task.resumeAt = previous;
      task.holder = { ...actor, since: at, parked: true };
      break;
    case "answer":
      task.resumeAt = undefined;
      // The holder's silence counts from here: until now it was waiting.
      task.holder = holder && task.status === "working" ? { ...holder, since: at } : undefined;
      break;
    case "review":
    case "done":
      if (task.status === "completed") complete(task);
      else {
        task.reviewer = task.requiredReviewer ?? event.reviewer ?? task.reviewer ?? task.from;
        task.holder = { ...actor, since: at, parked: true };
      }
      break;
    case "approve":
      complete(task);
      break;
    case "changes":
    case "comment":
      break;
    case "reassign":
    case "handoff":
      task.to = event.to ?? null;
      task.unassigned = task.conversation = task.abandoned = task.runId = undefined;
      letGo(task);
      break;
    case "reopen":
      task.result = task.abandoned = task.runId = undefined;
      task.unmet = event.unmet;
      if (task.step) task.step = { ...task.step, waits: true };
      letGo(task);
      break;
    case "abandon":
      task.abandoned = (task.abandoned ?? 0) + 1;
      letGo(task);
      break;
    case "release":
    case "fail":
    case "cancel":
    case "expire":
      letGo(task);
      break;
  }
}

const ENDS_A_CLAIM: ReadonlySet<TaskChanged["action"]> = new Set([
  "claim",
  "question",
  "review",
  "done",
  "fail",
  "release",
  "cancel",
  "reassign",
  "handoff",
  "expire",
  "abandon",
]);

function complete(task: Task): void {
  task.result = lastReport(task)?.body ?? "";
  task.holder = undefined;
}

function letGo(task: Task): void {
  task.holder = task.resumeAt = undefined;
  if (task.status !== "pending") return;
  // The last assignee chose that reviewer, who may well be the next assignee.
  task.reviewer = undefined;
  if (task.unassigned) task.to = null;
}

type Recipient = Pick<Notice, "kind" | "to">;

function whoToTell(task: Task, before: Task, { action }: TaskChanged): Recipient[] {
  const sender = (kind: NoticeKind): Recipient => ({ kind, to: task.from });
  const assignee = (kind: NoticeKind): Recipient => ({ kind, to: task.to });
  // An assignee that never saw the task need not hear that it has gone.
  const lastAssignee = (kind: NoticeKind): Recipient[] => {
    const hasSeenIt = before.attempts?.some(({ to, channel }) => to === before.to && channel !== "notification");
    return hasSeenIt && !isSpokenFor(before) ? [{ kind, to: before.to }] : [];
  };
  switch (action) {
    case "claim":
      return [];
    case "question":
      return [sender("question")];
    case "answer":
      return [assignee("answer")];
    case "review":
    case "done":
      return [task.status === "completed" ? sender("result") : { kind: "review", to: nameInRole("reviewer", task) }];
    case "approve":
      return [assignee("approved"), sender("result")];
    case "changes":
      return [assignee("changes")];
    case "fail":
    case "expire":
      return [sender("failed")];
    case "abandon":
      return [task.status === "failed" ? sender("failed") : assignee("task")];
    case "release":
      return [sender("released"), assignee("task")];
    case "cancel":
      return [...lastAssignee("canceled"), sender("canceled")];
    case "reassign":
      return [...lastAssignee("reassigned"), assignee("task")];
    case "handoff":
      // A name gets one notice from a commit, and the last counts.
      return [...lastAssignee("reassigned"), sender("handoff"), assignee("task")];
    case "reopen":
      return [assignee(task.status === "pending" ? "task" : "changes")];
    case "comment": {
      const reviewer = task.status === "review_requested" ? task.reviewer : undefined;
      // The assignee of a task that is held back gets the thread with the task.
      const names = new Set([
        task.from,
        task.held || isSpokenFor(task) ? task.from : (task.to ?? task.from),
        reviewer ?? task.from,
      ]);
      return [...names].map((to) => ({ kind: "comment", to }));
    }
  }
}

const FOR_THE_HOLDER: ReadonlySet<NoticeKind> = new Set(["answer", "changes", "approved", "canceled", "reassigned"]);

function waitingSession(kind: NoticeKind, to: string | null, task: Task, before: Task): string | undefined {
  if (kind === "task") return undefined;
  const isForHolder = FOR_THE_HOLDER.has(kind) || to !== task.from;
  if (isForHolder && to === before.holder?.name) return before.holder.session;
  return to === task.from ? task.fromSession : undefined;
}
