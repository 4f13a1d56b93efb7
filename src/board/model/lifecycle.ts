import { HUMAN } from "../../base/names.ts";
import { OPEN_STATUSES, STATUSES, type Status, type Task } from "./task.ts";

type Role = "sender" | "assignee" | "reviewer" | "anyone";

interface Transition {
  who: Role;
  from: readonly Status[];
  to(task: Task): Status;
  /** How the action reads in a sentence: "cannot be …". */
  done: string;
}

/** The lifecycle. Who holds a working task is a separate matter, in `claims.ts`. */
export const TRANSITIONS = {
  claim: { who: "assignee", from: ["pending", "changes_requested", "working"], to: () => "working", done: "claimed" },
  question: { who: "assignee", from: ["pending", "working"], to: () => "input_required", done: "asked about" },
  answer: { who: "sender", from: ["input_required"], to: (task) => task.resumeAt ?? "pending", done: "answered" },
  review: { who: "assignee", from: ["working"], to: () => "review_requested", done: "sent for review" },
  approve: { who: "reviewer", from: ["review_requested"], to: () => "completed", done: "approved" },
  changes: {
    who: "reviewer",
    from: ["review_requested"],
    to: () => "changes_requested",
    done: "sent back for changes",
  },
  done: {
    who: "assignee",
    from: ["working"],
    to: (task) => (bindingReviewer(task) ? "review_requested" : "completed"),
    done: "finished",
  },
  fail: { who: "assignee", from: ["pending", "working"], to: () => "failed", done: "failed" },
  release: { who: "assignee", from: ["working"], to: () => "pending", done: "released" },
  cancel: { who: "sender", from: OPEN_STATUSES, to: () => "canceled", done: "canceled" },
  reassign: { who: "sender", from: OPEN_STATUSES, to: () => "pending", done: "reassigned" },
  reopen: {
    who: "sender",
    from: ["failed", "canceled", "completed"],
    to: (task) => (task.status === "completed" ? "changes_requested" : "pending"),
    done: "reopened",
  },
  comment: { who: "anyone", from: STATUSES, to: (task) => task.status, done: "commented on" },
} as const satisfies Record<string, Transition>;

export type Action = keyof typeof TRANSITIONS;

export function isAllowedFrom(action: Action, status: Status): boolean {
  const { from }: Transition = TRANSITIONS[action];
  return from.includes(status);
}

export function mayAct(name: string, action: Action, task: Task): boolean {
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
export function bindingReviewer({ requiredReviewer, thread, to, from }: Task): string | undefined {
  if (requiredReviewer) return requiredReviewer;
  const critic = thread?.findLast(({ kind }) => kind === "changes")?.by;
  return critic === undefined ? undefined : [critic, from].find((name) => name !== to);
}

/** Who reviews the task, or will. */
export function reviewerOf(task: Task): string | undefined {
  if (task.status === "review_requested" || task.status === "completed") return task.reviewer ?? task.requiredReviewer;
  return bindingReviewer(task) ?? task.reviewer;
}

export function nameInRole(role: Exclude<Role, "anyone">, task: Task): string | null {
  if (role === "assignee") return task.to;
  return role === "reviewer" ? (task.reviewer ?? task.requiredReviewer ?? task.from) : task.from;
}
