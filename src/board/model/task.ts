import type { Text } from "../../base/text.ts";
import type { Code } from "./code.ts";
import type { CheckResult, Landing } from "./landing.ts";
import type { ProcessId, Spent } from "./run.ts";
import type { TaskDetails } from "./task-details.ts";
import type { StepFacts, WorkflowFacts } from "./workflow.ts";

export const OPEN_STATUSES = [
  "pending",
  "working",
  "input_required",
  "checking",
  "review_requested",
  "changes_requested",
  "landing",
] as const;
export const CLOSED_STATUSES = ["completed", "failed", "canceled"] as const;
export const STATUSES = [...OPEN_STATUSES, ...CLOSED_STATUSES] as const;
export type Status = (typeof STATUSES)[number];

/** Least urgent first. */
export const PRIORITIES = ["normal", "urgent", "blocker"] as const;
export type Priority = (typeof PRIORITIES)[number];

/** Least powerful first. */
export const LEVELS = ["read-only", "plan", "edit", "full"] as const;
export type Level = (typeof LEVELS)[number];

export interface Actor {
  name: string;
  session?: string;
}

export interface Task extends TaskDetails {
  id: string;
  /** Only `applyMove` changes it. */
  readonly status: Status;
  body: Text;
  from: string;
  createdAt: string;
  updatedAt: string;
  /** How far the task, or the latest reply to it, has got towards its assignee. */
  delivery: DeliveryStatus;
  notices: Notice[];
  attempts?: Attempt[];
  thread?: ThreadEntry[];
  result?: Text;
  changedFiles?: string[];
  fromSession?: string;
  /** The depth of the run that sent it. */
  depth?: number;
  /** Its first assignee, once that has changed. Empty for anyone. */
  sentTo?: string;
  /** It was sent to nobody in particular, and goes back to that when released. */
  unassigned?: true;
  /** A window of its assignee has left it to a run. */
  isPassedOn?: true;
  /** The agent that the person has taken it over from, and that a `release` gives it back to. */
  takenFrom?: string;
  holder?: Holder;
  /** Holders who lost the claim to someone or something else, and may still report late. */
  displaced?: string[];
  /** Where an answer takes it back to. */
  resumeAt?: Status;
  reviewer?: string;
  /** How many runs have ended with it still in hand. */
  abandoned?: number;
  /** When the assignee saw it without claiming it. Cleared once the sender has been told. */
  seenUnclaimedAt?: string;
  /** The call to act that a run has seen, kept in case that run ends without acting. */
  seenBy?: { run: string; notice: Notice };
  /** The question or the request for a review that was last read, as its index in the thread. */
  lastRead?: { by: string; entry: number };
  /** When the person was told that it stands still, for each cause. Cleared when it moves. */
  reported?: Partial<Record<Cause | "imported", string>>;
  /** The host's own id for the last run that worked on it, so that a reply can resume that conversation. */
  conversation?: string;
  /** The run that was asked to do it, and whose final text completes it. No session can take it meanwhile. */
  runId?: string;
  /** The last such run. While the task stays with its agent, the next run is asked in the same way. */
  lastAsk?: string;
  /** The checkout that its runs have to themselves, until its work has landed. If it has been removed, it is made again. */
  runWorktree?: string;
  /** What its runs have used of its budget since it was sent or reopened. */
  spent?: Spent;
  /** How many calls its runs have been denied. */
  deniedCalls?: number;
  /** It stands for a whole workflow. */
  workflow?: WorkflowFacts;
  step?: StepFacts;
  /** The checkout in which it was last claimed. */
  claimedIn?: string;
  code?: Code;
  landing?: Landing;
  origin?: Origin;
  /** Those of `after` that are not complete. Kept only while the task is open. */
  unmet?: Unmet[];
  /** It waits for `unmet`. This is the notice that it gets once they are complete. */
  held?: Omit<Notice, "to" | "seq" | "at">;
}

/** Why an open task may stand still. `oversight.ts` has the rule. */
export const CAUSES = [
  "undelivered",
  "ignored",
  "left",
  "dead_end",
  "halted",
  "unfinished",
  "unwoken",
  "blocked",
] as const;
export type Cause = (typeof CAUSES)[number];

/** What the person is told of a task that stands still. */
export interface Stall {
  cause: Cause;
  who: string | null;
  /** How many more tasks it speaks for. */
  others?: number;
}

export interface Unmet {
  taskId: string;
  ended?: "failed" | "canceled";
}

/** Where an imported item came from. */
export interface Origin {
  source: string;
  /** Its id there. */
  id: string;
  /** What it had there that has no field here, such as labels, or a state that we do not know. */
  details?: Record<string, string>;
}

export interface Holder extends Actor {
  since: string;
  /** It stopped to wait for an answer or a review, so any session of the name may go on. */
  parked?: true;
  /** Its session has ended, and the sender has been told. */
  left?: true;
}

/** A result that did not simply complete the task: it went to be checked or landed, or stands for a step that gave none. */
export const RESULT_WAYS = ["handed_in", "skipped", "excused"] as const;

export interface ThreadEntry {
  kind: string;
  by: string;
  at: string;
  body: Text;
  /** Of a hand-off: who had the task. */
  left?: string;
  /** Of a hand-off or a reassignment: who got it. */
  to?: string;
  how?: (typeof RESULT_WAYS)[number];
  /** Of an approval: what it was forced past. */
  forced?: string;
  /** Of a step that is done again: the step whose loop has sent it back. */
  loopedBy?: string;
  /** The checks that ended after this entry and before the next. */
  checks?: { result: CheckResult; command: string; at: string }[];
  /** Of a comment that a run has made. */
  run?: string;
  /** Of a comment on a line. */
  line?: Line;
}

export interface Line {
  path: string;
  number: number;
  /** The line itself, as it was then. */
  code: string;
  /** It is a line of the code before the change. */
  side?: "old";
  /** The hand-in that it was made on. */
  round?: number;
}

/** These ask their recipient to act, so they may launch it. */
export const CALLS_TO_ACT = ["task", "question", "answer", "review", "changes"] as const;
export type Call = (typeof CALLS_TO_ACT)[number];
export const NOTICE_KINDS = [
  ...CALLS_TO_ACT,
  "result",
  "approved",
  "failed",
  "canceled",
  "reassigned",
  "handoff",
  "released",
  "comment",
  "unclaimed",
  "orphaned",
  "undelivered",
  "stuck",
  "stalled",
  "held",
  "overlap",
  "undone",
  "refused",
  "permission",
  "denied",
  "post",
] as const;
export type NoticeKind = (typeof NOTICE_KINDS)[number];

/** Something about a task or a post that one name has not acknowledged yet. Together, the notices are the outbox. */
export interface Notice {
  kind: NoticeKind;
  to: string | null;
  /** The commit that raised it. With `to`, this identifies it. */
  seq: number;
  at: string;
  /** The index of the thread entry that it is about. */
  entry?: number;
  /** The session that waits for it. */
  session?: string;
  wake?: true;
  /** The chain of woken agents that it came from. */
  chain?: string;
  status?: DeliveryStatus;
  launches?: number;
  /** Sessions whose hook has printed it, and runs whose host has taken it. */
  told?: string[];
  /** Set if another raised it. */
  machine?: string;
  /** An idle session has been woken for it. */
  woke?: true;
  hold?: Hold;
  /** A courier has set out to notify the desktop, and has not said how that went. */
  alerting?: { courier: ProcessId; at: string };
  /** The desktop's notifier has had it, or it needs no notification of its own. */
  alerted?: true;
  stall?: Stall;
}

/** Why a notice launches nothing: until a time, or else for good. */
export interface Hold {
  reason: HoldReason;
  detail: string;
  until?: string;
  /** Set if it stands in the way only on another. */
  machine?: string;
}

export const HOLD_REASONS = [
  "elsewhere",
  "backoff",
  "cooldown",
  "hourly_limit",
  "wake_limit",
  "paused",
  "daily_budget",
  "task_budget",
  "chain_limit",
  "exhausted",
  "unavailable",
] as const;
type HoldReason = (typeof HOLD_REASONS)[number];

/** A pause or a budget. */
export function isPersonsLimit(hold: Hold | undefined): boolean {
  return hold?.reason === "paused" || hold?.reason === "daily_budget" || hold?.reason === "task_budget";
}

/** A limit that ends at a time that is known. */
export function endsByItself(hold: Hold | undefined): boolean {
  return ["cooldown", "hourly_limit", "wake_limit", "daily_budget"].includes(hold?.reason ?? "");
}

export const DELIVERY_STATUSES = ["queued", "wake_launched", "acknowledged", "unavailable", "failed"] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export const ATTEMPT_CHANNELS = ["hook", "run", "wake", "launch", "notification", "command"] as const;
export const ATTEMPT_OUTCOMES = [
  "dispatching",
  "os_posted",
  "plugin_delivered",
  "viewed",
  "launch_started",
  "retry_wait",
  "agent_acknowledged",
  "claimed",
  "failed",
] as const;

export interface Attempt {
  channel: (typeof ATTEMPT_CHANNELS)[number];
  outcome: (typeof ATTEMPT_OUTCOMES)[number];
  at: string;
  to: string;
  detail?: string;
}

const OPEN: ReadonlySet<Status> = new Set(OPEN_STATUSES);
const CALLS: ReadonlySet<NoticeKind> = new Set(CALLS_TO_ACT);
const OUTCOMES: ReadonlySet<NoticeKind> = new Set([
  "result",
  "approved",
  "failed",
  "unclaimed",
  "orphaned",
  "undelivered",
  "stuck",
  "held",
]);

export function isOpen(task: Pick<Task, "status">): boolean {
  return OPEN.has(task.status);
}

export function isUnclaimed(task: Pick<Task, "status">): boolean {
  return task.status === "pending" || task.status === "changes_requested";
}

/** It is in the hands of a run that was asked, or of a workflow, and so is no session's to take. */
export function isSpokenFor({ runId, workflow, step }: Pick<Task, "runId" | "workflow" | "step">): boolean {
  return runId !== undefined || workflow !== undefined || step?.waits === true;
}

export function isClaimable(task: Pick<Task, "status" | "held" | "runId" | "workflow" | "step">): boolean {
  return isUnclaimed(task) && !task.held && !isSpokenFor(task);
}

/** What the assignee last said of its work. Handing it in again without a word keeps the earlier text. */
export function lastReport({ thread = [] }: Task): ThreadEntry | undefined {
  const reports = thread.filter(({ kind }) => kind === "result" || kind === "review");
  return reports.findLast(({ body }) => body !== "") ?? reports.at(-1);
}

export function callsToAct(kind: NoticeKind): boolean {
  return CALLS.has(kind);
}

/** Calls to act, and how a task has ended. The rest can wait for the session's next turn. */
export function wakesIdleSession(kind: NoticeKind): boolean {
  return CALLS.has(kind) || OUTCOMES.has(kind);
}

/** The notices that hand the work itself to the assignee. */
export function handsOverWork(kind: NoticeKind): boolean {
  return kind === "task" || kind === "answer" || kind === "changes";
}

export function exceeds(level: Level, limit: Level): boolean {
  return LEVELS.indexOf(level) > LEVELS.indexOf(limit);
}

export function lowerOf(level: Level, limit: Level): Level {
  return exceeds(level, limit) ? limit : level;
}

/** Tells one holder from another, whether or not it has a session. */
export function actorKey({ name, session }: Actor): string {
  return session ? `${name}@${session}` : name;
}

/** Zero for the most urgent. */
export function rankOfPriority({ priority }: Pick<Task, "priority">): number {
  return PRIORITIES.length - 1 - PRIORITIES.indexOf(priority);
}

/** Most urgent first, then oldest first. */
export function byUrgency(a: Pick<Task, "id" | "priority">, b: Pick<Task, "id" | "priority">): number {
  const urgency = a.priority === b.priority ? 0 : rankOfPriority(a) - rankOfPriority(b);
  return urgency || Number(a.id) - Number(b.id);
}
