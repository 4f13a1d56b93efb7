import { nameInRole } from "../model/lifecycle.ts";
import { isGone } from "../model/presence.ts";
import { type Call, isSpokenFor, type Task } from "../model/task.ts";
import type { BoardView } from "../model/view.ts";

interface Duty {
  to: string | null;
  kind: Call;
}

/** Whom a task waits for, and to do what. Undefined while it is held back or being worked on, and once it has closed. */
export function dutyOf(task: Task, view: BoardView): Duty | undefined {
  const { to, holder, held } = task;
  if (held || isSpokenFor(task)) return undefined;
  const isAnswered = task.notices.some(({ kind }) => kind === "answer");
  switch (task.status) {
    case "pending":
      return { to, kind: isAnswered ? "answer" : "task" };
    case "changes_requested":
      return { to, kind: "changes" };
    case "working":
      if (isAnswered) return { to, kind: "answer" };
      return !holder || isGone(holder, view) ? { to, kind: "task" } : undefined;
    case "input_required":
      return { to: task.from, kind: "question" };
    case "review_requested":
      return { to: nameInRole("reviewer", task), kind: "review" };
    case "checking":
    case "landing":
    case "completed":
    case "failed":
    case "canceled":
      return undefined;
  }
}
