import { lookUp } from "../../base/look-up.ts";
import { HUMAN } from "../../base/names.ts";
import { type Board, type NoticeRef, taskInPlay } from "../model/board.ts";
import type { DeliveryEvent, EventContext } from "../model/events.ts";
import type { Carrier } from "../model/post.ts";
import {
  type Attempt,
  type Call,
  type Cause,
  callsToAct,
  type DeliveryStatus,
  handsOverWork,
  isClaimable,
  type Notice,
  type Task,
  wakesIdleSession,
} from "../model/task.ts";
import { entryFor } from "./wording.ts";

/** Older attempts remain in the journal. */
const MAX_ATTEMPTS = 30;
const MAX_TOLD = 20;

export function evolveDelivery(board: Board, event: DeliveryEvent, context: EventContext): void {
  const task = taskInPlay(board, event.task);
  if (!task) return;
  if (event.type === "delivery.unclaimed") {
    task.seenUnclaimedAt = undefined;
    tellSender(task, "unclaimed", context);
    return;
  }
  if (event.type === "delivery.orphaned") {
    if (task.holder) task.holder = { ...task.holder, left: true };
    tellSender(task, "orphaned", context);
    return;
  }
  if (event.type === "delivery.renewed") {
    renew(board, task, event, context);
    return;
  }
  if (event.type === "delivery.stalled") {
    tellPerson(board, task, event, context);
    return;
  }
  if (event.type === "delivery.returned") {
    const { notice } = task.seenBy ?? {};
    if (notice) task.notices = [...task.notices.filter(({ kind }) => kind !== "unclaimed"), notice];
    task.seenBy = task.seenUnclaimedAt = undefined;
    return;
  }
  const notice = findNotice(task, event);
  if (!notice) return;
  if (event.type === "delivery.acknowledged") {
    const run = lookUp(board.runs, context.actor.session);
    if (run && notice.wake && callsToAct(notice.kind)) task.seenBy = { run: run.id, notice };
    if ((notice.kind === "review" || notice.kind === "question") && notice.entry !== undefined)
      task.lastRead = { by: context.actor.name, entry: notice.entry };
    acknowledge(task, notice, context);
    if (task.notices.length === 0) board.unread.delete(task.id);
    return;
  }

  const { channel, outcome, hold } = event;
  noteAttempt(board, task, notice, event, context);
  if (channel !== "launch" && !hold) return;
  // Two machines that each cannot launch it would otherwise keep trying in turns.
  if (hold?.machine && notice.hold && !notice.hold.machine) return;

  if (hold?.reason !== notice.hold?.reason) notice.alerted = notice.alerting = undefined;
  notice.hold = hold;
  // The person needs no notification of their own pause.
  if (hold?.reason === "paused") notice.alerted = true;
  if (outcome === "dispatching") notice.launches = (notice.launches ?? 0) + 1;
  if (event.isUncounted && notice.launches) notice.launches--;
  notice.status = statusAfterLaunch(outcome, notice);
  if (handsOverWork(notice.kind)) task.delivery = notice.status;
  if (notice.status === "failed") tellSender(task, "undelivered", context);
}

type Stalled = Extract<DeliveryEvent, { type: "delivery.stalled" }>;
type Attempted = Extract<DeliveryEvent, { type: "delivery.attempted" }>;

export function noteAttempt(
  board: Board,
  carrier: Carrier,
  notice: Notice,
  event: Attempted,
  context: EventContext,
): void {
  const { channel, outcome, detail, hold } = event;
  addAttempt(carrier, { channel, outcome, at: context.at, to: notice.to ?? context.actor.name, detail });
  if (channel === "notification") noteAlert(notice, event, context);
  if ((channel === "hook" || channel === "run") && context.actor.session) {
    notice.told = [...(notice.told ?? []), context.actor.session].slice(-MAX_TOLD);
  }
  if (channel === "wake" && !hold) {
    notice.woke = true;
    if (notice.hold?.reason === "wake_limit") notice.hold = undefined;
    const session = lookUp(board.sessions, event.session);
    if (session) session.woken = { at: context.heardAt, failed: outcome === "failed" || undefined };
  }
}

/** A notification counts only with its outcome. Earlier releases named no courier, and theirs count at once. */
function noteAlert(notice: Notice, { outcome, courier }: Attempted, { heardAt }: EventContext): void {
  // If the reason for it has changed meanwhile, the outcome is that of old news.
  if ((outcome === "os_posted" || outcome === "failed") && !notice.alerting) return;
  notice.alerting = courier && { courier, at: heardAt };
  notice.alerted = courier ? undefined : true;
}

/** Starts a delivery over. Only from outside any run does that also lift the limits that woken agents have run into. */
function renew(board: Board, task: Task, { to, kind }: { to: string; kind: Call }, context: EventContext): void {
  const run = lookUp(board.runs, context.actor.session);
  const old = task.notices.find((notice) => notice.to === to && notice.kind === kind);
  const entry = entryFor(task, kind);
  const draft = { kind, to, session: old?.session, entry: old?.entry ?? (entry && task.thread?.indexOf(entry)) };
  raise(task, { ...draft, wake: true, chain: run?.chain }, context);
  task.notices = task.notices.filter(({ kind }) => kind !== "undelivered" && kind !== "orphaned");
  startAfresh(task);
  if (run) return;
  task.depth = undefined;
  delete board.agents.get(to)?.coolUntil;
}

/** A task that has moved is waited for anew, and what was said of its standing still is no longer true. */
export function startAfresh(task: Task): void {
  task.seenUnclaimedAt = task.seenBy = task.reported = undefined;
  task.notices = task.notices.filter(({ kind }) => kind !== "stalled");
}

export function noteReported(task: Task, cause: Cause, { heardAt }: EventContext): void {
  task.reported = { ...task.reported, [cause]: heardAt };
}

function tellPerson(board: Board, task: Task, { cause, who, others = [] }: Stalled, context: EventContext): void {
  for (const one of [task, ...others.flatMap((id) => board.tasks.get(id) ?? [])]) noteReported(one, cause, context);
  const isOnDesktop = task.notices.some(({ kind, alerted }) => callsToAct(kind) && alerted);
  const notice = raise(task, { kind: "stalled", to: HUMAN }, context);
  notice.stall = { cause, who, others: others.length || undefined };
  if (isOnDesktop) notice.alerted = true;
}

function statusAfterLaunch(outcome: Attempt["outcome"], { hold }: Notice): DeliveryStatus {
  if (outcome === "launch_started") return "wake_launched";
  if (hold?.reason === "unavailable") return "unavailable";
  return hold?.reason === "exhausted" ? "failed" : "queued";
}

const CAUSE_TOLD = { unclaimed: "ignored", orphaned: "left", undelivered: "undelivered" } as const;

function tellSender(task: Task, kind: keyof typeof CAUSE_TOLD, context: EventContext): void {
  const isOutOfReach = task.notices.some(({ to, status }) => to === task.from && status === "failed");
  if (kind === "undelivered" && isOutOfReach) return;
  const notice = raise(task, { kind, to: task.from, session: task.fromSession, wake: true }, context);
  if (task.from === HUMAN) noteReported(task, CAUSE_TOLD[kind], context);
  // The failure itself raises a notification, and the person needs no second one.
  if (kind === "undelivered" && task.from === HUMAN) notice.alerted = true;
}

export function findNotice(task: Task, { seq, to }: NoticeRef): Notice | undefined {
  return task.notices.find((notice) => notice.seq === seq && notice.to === to);
}

export function raise(task: Task, draft: Omit<Notice, "seq" | "at">, context: EventContext): Notice {
  const { kind, to, entry, session, wake, chain } = draft;
  const { seq, heardAt: at, machine } = context;
  const notice: Notice = { kind, to, seq, at, entry, session, machine };
  if (wake && wakesIdleSession(kind)) Object.assign(notice, { wake, chain: callsToAct(kind) ? chain : undefined });
  const isReplaced = (other: Notice) => other.to === to && (other.kind === kind || other.seq === seq);
  task.notices = [...task.notices.filter((other) => !isReplaced(other)), notice];
  if (handsOverWork(kind)) task.delivery = "queued";
  return notice;
}

export function acknowledge(task: Task, notice: Notice, context: EventContext): void {
  const { actor, heardAt: at } = context;
  task.notices = task.notices.filter((other) => other !== notice);
  addReceiptAttempt(task, context);
  if (callsToAct(notice.kind)) task.notices = task.notices.filter(({ kind }) => kind !== "stalled");
  if (!handsOverWork(notice.kind)) return;
  task.delivery = "acknowledged";
  task.notices = task.notices.filter(({ kind }) => kind !== "undelivered");
  if (isClaimable(task) && actor.name !== HUMAN) task.seenUnclaimedAt = at;
}

export function addReceiptAttempt(carrier: Carrier, { actor, at }: EventContext): void {
  const outcome = actor.name === HUMAN ? "viewed" : "agent_acknowledged";
  addAttempt(carrier, { channel: "command", outcome, at, to: actor.name });
}

export function addAttempt(carrier: Carrier, attempt: Attempt): void {
  carrier.attempts = [...(carrier.attempts ?? []), attempt].slice(-MAX_ATTEMPTS);
}

/** For what leaves the board with notices that nobody has read. */
export function countMissed(board: Board, { notices }: Carrier): void {
  for (const { to } of notices) {
    const agent = lookUp(board.agents, to);
    if (agent) agent.missed = (agent.missed ?? 0) + 1;
  }
}
