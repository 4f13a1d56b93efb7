import { HUMAN } from "../../base/names.ts";
import { type LandingNote, mustLand, needsReview } from "./landing.ts";
import { CLOSED_STATUSES, OPEN_STATUSES, STATUSES, type Status, type Task } from "./task.ts";

type Argument = "id" | "body" | "to";
type Role = "sender" | "assignee" | "reviewer" | "anyone";

interface Row {
  from: readonly Status[];
  to(task: Task, note?: LandingNote): Status;
  /** How the move reads in a sentence: "cannot be …". */
  done: string;
}

interface Transition extends Row {
  who: Role;
  /** What the caller must give. An action needs the id if it is too drastic, or too general, to guess the task for. */
  needs?: readonly Argument[];
}

interface SystemMove extends Row {
  /** The action that the journal and the thread record, and whose effect it has. Without one, it has its own. */
  storedAs?: Action | "abandon";
  /** The event that makes this move by itself, with no `task.changed`. */
  impliedBy?: "run.admitted" | "run.moved" | "workflow.started";
}

const ON_ITS_WAY = ["checking", "landing"] as const;

/** A reviewer must not begin before the files have been read, which happens in `checking`. */
function afterHandIn(task: Task, note: LandingNote | undefined, isReviewed: boolean): Status {
  const lands = mustLand(task, note?.stint);
  if (note?.isChecked || (lands && isReviewed)) return "checking";
  return isReviewed ? "review_requested" : lands ? "landing" : "completed";
}

function afterReview(task: Task): Status {
  return mustLand(task) ? "landing" : "completed";
}

/** The moves that a caller can ask for by name. Who holds a working task is a separate matter, in `claims.ts`. */
export const TRANSITIONS = {
  claim: { who: "assignee", from: ["pending", "changes_requested", "working"], to: () => "working", done: "claimed" },
  question: {
    who: "assignee",
    from: ["pending", "working"],
    to: () => "input_required",
    done: "asked about",
    needs: ["body"],
  },
  answer: {
    who: "sender",
    from: ["input_required"],
    to: (task) => task.resumeAt ?? "pending",
    done: "answered",
    needs: ["body"],
  },
  review: {
    who: "assignee",
    from: ["working"],
    to: (task, note) => afterHandIn(task, note, true),
    done: "sent for review",
  },
  approve: { who: "reviewer", from: ["review_requested"], to: afterReview, done: "approved" },
  changes: {
    who: "reviewer",
    from: ["review_requested"],
    to: () => "changes_requested",
    done: "sent back for changes",
    needs: ["body"],
  },
  done: {
    who: "assignee",
    from: ["working"],
    to: (task, note) => afterHandIn(task, note, bindingReviewer(task) !== undefined),
    done: "finished",
  },
  fail: { who: "assignee", from: ["pending", "working"], to: () => "failed", done: "failed", needs: ["body"] },
  // From `pending`, it passes the task on to a run.
  release: { who: "assignee", from: ["pending", "working"], to: () => "pending", done: "released" },
  cancel: { who: "sender", from: OPEN_STATUSES, to: () => "canceled", done: "canceled", needs: ["id"] },
  reassign: { who: "sender", from: OPEN_STATUSES, to: () => "pending", done: "reassigned", needs: ["id", "to"] },
  reopen: {
    who: "sender",
    from: [...ON_ITS_WAY, ...CLOSED_STATUSES],
    to: ({ status }) => (status === "failed" || status === "canceled" ? "pending" : "changes_requested"),
    done: "reopened",
    needs: ["id"],
  },
  land: {
    who: "sender",
    from: [...ON_ITS_WAY, ...CLOSED_STATUSES],
    to: ({ status }) => (status === "landing" ? status : "checking"),
    done: "landed",
    needs: ["id"],
  },
  // It is canceled once its change is out of the checkout.
  undo: { who: "sender", from: CLOSED_STATUSES, to: (task) => task.status, done: "undone", needs: ["id"] },
  comment: { who: "anyone", from: STATUSES, to: (task) => task.status, done: "commented on", needs: ["id", "body"] },
} as const satisfies Record<string, Transition>;

/** The moves that housekeeping, runs and workflows make. No caller can ask for one by name. */
const SYSTEM_MOVES = {
  // The holder has been silent for a day.
  expire: { from: ["working"], to: () => "failed", done: "expired" },
  // A woken run has ended, or was lost, with the task in hand. The second time, the task is given up.
  abandon: { from: ["working"], to: () => "pending", done: "taken back" },
  giveUp: { from: ["working"], to: () => "failed", done: "given up", storedAs: "abandon" },
  // Its run has met a pause, a budget or a rate limit, which is not held against the task.
  putOff: { from: ["pending", "changes_requested", "working"], to: () => "pending", done: "put off" },
  // This is a `reassign` whose body is a brief. A fallback makes it, and so does `handoff` after checks of its own.
  handoff: { from: OPEN_STATUSES, to: () => "pending", done: "handed off" },

  // The person goes on with a run's conversation in the host's own window.
  attach: {
    from: ["pending", "working", "input_required", "changes_requested"],
    to: () => "working",
    done: "taken over",
  },

  admitRun: { from: ["pending", "changes_requested"], to: () => "working", done: "begun", impliedBy: "run.admitted" },
  requeueRun: {
    from: ["pending", "changes_requested", "working"],
    to: () => "pending",
    done: "queued again",
    impliedBy: "run.moved",
  },
  startWorkflow: { from: ["pending", "working"], to: () => "working", done: "started", impliedBy: "workflow.started" },
  // The run or the workflow that the task belongs to has ended.
  endCompleted: { from: OPEN_STATUSES, to: () => "completed", done: "finished", storedAs: "done" },
  endFailed: { from: OPEN_STATUSES, to: () => "failed", done: "failed", storedAs: "fail" },
  endCanceled: { from: OPEN_STATUSES, to: () => "canceled", done: "canceled", storedAs: "cancel" },

  pass: {
    from: ["checking"],
    to: (task) => (needsReview(task) ? "review_requested" : task.landing?.isUnlanded ? "landing" : "completed"),
    done: "passed on",
  },
  // Its check has failed, or it conflicts with the checkout.
  return: { from: ON_ITS_WAY, to: () => "changes_requested", done: "returned" },
  // Its worktree has changed since it was reviewed.
  recheck: { from: ["landing"], to: () => "checking", done: "checked again" },
  // A workflow that is canceled closes its task even while the files are being written.
  landed: { from: ["landing", "canceled"], to: () => "completed", done: "completed by landing" },
  undone: { from: CLOSED_STATUSES, to: () => "canceled", done: "taken back" },

  skipStep: { from: ["pending"], to: () => "completed", done: "skipped", storedAs: "done" },
  countVotes: { from: ["pending"], to: () => "completed", done: "decided by vote", storedAs: "done" },
  askApproval: { from: ["pending"], to: () => "review_requested", done: "put up for approval", storedAs: "review" },
  // The step could not begin, was not approved, or has used its last round without meeting its condition.
  failStep: {
    from: ["pending", "changes_requested", "completed"],
    to: () => "failed",
    done: "failed",
    storedAs: "fail",
  },
  // An optional step has failed, and the steps after it are to go on.
  excuseStep: { from: ["failed"], to: () => "completed", done: "passed over", storedAs: "done" },
  // This serves a retry, another round of a loop, and a workflow that is resumed.
  repeat: { from: CLOSED_STATUSES, to: () => "pending", done: "done again", storedAs: "reopen" },
} as const satisfies Record<string, SystemMove>;

/** Every way in which a task's status can change. */
export const MOVES = { ...TRANSITIONS, ...SYSTEM_MOVES };

export type Action = keyof typeof TRANSITIONS;
export const ACTIONS = Object.keys(TRANSITIONS) as Action[];

type MovesWith<Field> = {
  [Name in keyof typeof MOVES]: (typeof MOVES)[Name] extends Field ? Name : never;
}[keyof typeof MOVES];
export type ImpliedMove = MovesWith<{ impliedBy: string }>;
/** A move that is stored as a `task.changed`. */
export type Move = Exclude<keyof typeof MOVES, ImpliedMove>;
/** What a `task.changed` calls its move. */
export type StoredAction = Exclude<Move, MovesWith<{ storedAs: string }>>;

export const STORED_ACTIONS = Object.entries(MOVES).flatMap(([name, row]) =>
  "storedAs" in row || "impliedBy" in row ? [] : [name as StoredAction],
);

export function storedAction(move: Move): StoredAction {
  const row = MOVES[move];
  return "storedAs" in row ? row.storedAs : (move as StoredAction);
}

export function impliedStatus(move: ImpliedMove): Status {
  return MOVES[move].to();
}

export function statusAfter(move: Move, task: Task, note: LandingNote | undefined): Status {
  const row: Row = MOVES[move];
  return row.to(task, note);
}

/** These leave a task as it stands, with all the news that waits about it. */
export function isRemark(action: StoredAction): boolean {
  return action === "comment" || action === "undo";
}

export function isAllowedFrom(move: Move, status: Status): boolean {
  const { from }: Row = MOVES[move];
  return from.includes(status);
}

export function needs(action: Action, argument: Argument): boolean {
  const row: Transition = TRANSITIONS[action];
  return row.needs?.includes(argument) ?? false;
}

type Parties = Pick<Task, "to" | "from" | "reviewer" | "requiredReviewer">;

export function mayAct(name: string, action: Action, task: Parties): boolean {
  if (action === "claim" && task.to === null) return true;
  const role = TRANSITIONS[action].who;
  if (role === "anyone") return true;
  const holder = nameInRole(role, task);
  return name === holder || (name === HUMAN && role !== "assignee" && holder === task.from);
}

/**
 * Whose approval the task needs: the reviewer that its sender chose, or else whoever last asked for changes. That is
 * read from the thread, so that no later step can lose it. If that name has become the assignee, the sender reviews.
 */
export function bindingReviewer({ requiredReviewer, thread, landing, to, from }: Task): string | undefined {
  if (requiredReviewer) return requiredReviewer;
  const critic = thread?.findLast(({ kind }) => kind === "changes")?.by ?? landing?.reviewer;
  return critic === undefined ? undefined : [critic, from].find((name) => name !== to);
}

/** Who reviews the task, or will. */
export function reviewerOf(task: Task): string | undefined {
  if (["review_requested", "landing", "completed"].includes(task.status)) return task.reviewer ?? task.requiredReviewer;
  return bindingReviewer(task) ?? task.reviewer;
}

export function nameInRole(role: Exclude<Role, "anyone">, task: Parties): string | null {
  if (role === "assignee") return task.to;
  return role === "reviewer" ? (task.reviewer ?? task.requiredReviewer ?? task.from) : task.from;
}
