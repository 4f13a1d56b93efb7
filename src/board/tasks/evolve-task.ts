import { lookUp } from "../../base/look-up.ts";
import { keepText } from "../../base/text.ts";
import { deadEndOf } from "../inbox/dependencies.ts";
import { acknowledge, addAttempt, raise, startAfresh } from "../inbox/evolve-delivery.ts";
import type { Board } from "../model/board.ts";
import { evolveCode } from "../model/code.ts";
import type { EntryKind, EventContext, TaskChanged, TaskSent } from "../model/events.ts";
import { isRemark } from "../model/lifecycle.ts";
import { type Actor, actorKey, type Notice, type NoticeKind, type Task } from "../model/task.ts";
import { WORKFLOW } from "../model/workflow.ts";
import { asksForReview, EFFECTS } from "./effects.ts";
import { holdBack, tellStuck, updateFollowers } from "./evolve-dependencies.ts";
import { noteProgress } from "./evolve-workflow.ts";
import { followMove } from "./follow-move.ts";
import { applyMove } from "./move.ts";
import { noteCircumstances, noteFirstAssignee, noteNamedFiles } from "./note-history.ts";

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
  const run = lookUp(board.runs, actor.session);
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
  if (event.line) Object.assign(task.thread?.at(-1) ?? {}, { line: event.line });
  if (event.action === "comment" && lookUp(board.runs, actor.session))
    Object.assign(task.thread?.at(-1) ?? {}, { run: actor.session });
  task.updatedAt = context.at;
  if (!isRemark(event.action)) {
    closeNotices(task, event, context);
    move(task, before, event, context);
    if (EFFECTS[event.action].withdraws) displaceRuns(board, task, actor);
    evolveCode(task, event, context);
  }
  followMove(task, before, event, context);
  noteFirstAssignee(task, before.to);
  if (entry !== undefined) noteCircumstances(task, before, event);
  noteNamedFiles(board, event, actor);

  const isTakenBack = event.action === "abandon" || event.action === "putOff";
  const run = lookUp(board.runs, isTakenBack ? before.holder?.session : actor.session);
  if (run?.conversation && actor.name === task.to) task.conversation = run.conversation;
  for (const { kind, to } of event.quiet ? [] : EFFECTS[event.action].tell(task, before)) {
    if (isWorkflowsOwnNews(task, kind, to)) continue;
    const session = waitingSession(kind, to, task, before);
    const isOwnDoing = to === actor.name && (session === undefined || session === actor.session);
    const isRunsDoing = task.runId !== undefined && task.runId === actor.session;
    if (isOwnDoing && !isRunsDoing && !WORTH_TELLING_ONESELF.has(kind)) continue;
    raise(
      task,
      { kind, to, entry: kind === "review" ? reportIndex(task) : entry, session, wake: event.wake, chain: run?.chain },
      context,
    );
  }
  if (isRemark(event.action)) return;
  holdBack(task);
  noteProgress(board, task, before.status, context);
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
  return !["claim", "pass", "recheck"].includes(action) || body !== undefined;
}

function entryKind(event: TaskChanged): EntryKind {
  if (event.action !== "done") return event.action;
  return asksForReview(event) ? "review" : "result";
}

/** A review may be asked for only once a check has passed, and is still about what the author said. */
function reportIndex({ thread = [] }: Task): number {
  return thread.findLastIndex(({ kind }) => kind === "review" || kind === "result");
}

/** A change of state makes earlier news about the task stale. Comments, hand-offs and denials are still worth reading. */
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
  const isKept = ({ kind }: Notice) => ["comment", "handoff", "permission", "denied"].includes(kind);
  task.notices = task.notices.filter((notice) => isKept(notice) && !(action === "claim" && notice.to === name));
  startAfresh(task);
}

function move(task: Task, before: Task, event: TaskChanged, { actor, at }: EventContext): void {
  const { endsClaim, apply } = EFFECTS[event.action];
  applyMove(task, event);
  if (event.files) task.changedFiles = [...new Set([...(task.changedFiles ?? []), ...event.files])];
  const { holder } = task;
  if (endsClaim && holder && actorKey(holder) !== actorKey(actor)) displace(task, holder);
  apply?.(task, { event, before, actor, at });
}

/** A woken run has the task in its prompt, and may work on it without ever claiming it. */
function displaceRuns({ runs }: Board, task: Task, actor: Actor): void {
  for (const { id, agent, job, items } of runs.values()) {
    if (!job && id !== actor.session && items.some((item) => item.task === task.id))
      displace(task, { name: agent, session: id });
  }
}

function displace(task: Task, actor: Actor): void {
  task.displaced = [...new Set([...(task.displaced ?? []), actorKey(actor)])];
}

const FOR_THE_HOLDER: ReadonlySet<NoticeKind> = new Set(["answer", "changes", "approved", "canceled", "reassigned"]);

function waitingSession(kind: NoticeKind, to: string | null, task: Task, before: Task): string | undefined {
  if (kind === "task") return undefined;
  const isForHolder = FOR_THE_HOLDER.has(kind) || to !== task.from;
  if (isForHolder && to === before.holder?.name) return before.holder.session;
  return to === task.from ? task.fromSession : undefined;
}
