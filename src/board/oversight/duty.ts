import { nameInRole } from "../model/lifecycle.ts";
import { isGone } from "../model/presence.ts";
import { type Call, isSpokenFor } from "../model/task.ts";
import type { Outline } from "../model/task-table.ts";
import type { BoardView } from "../model/view.ts";

interface Duty {
  to: string | null;
  kind: Call;
}

/** An answer waits for its assignee. */
export function isAnswered({ notices }: Outline): boolean {
  return notices.some(({ kind }) => kind === "answer");
}

/** Whom a task waits for, and to do what. Undefined while it is held back or being worked on, and once it has closed. */
export function dutyOf(task: Outline, view: BoardView): Duty | undefined {
  const { to, holder, held } = task;
  if (held || isSpokenFor(task)) return undefined;
  switch (task.status) {
    case "pending":
      return { to, kind: isAnswered(task) ? "answer" : "task" };
    case "changes_requested":
      return { to, kind: "changes" };
    case "working":
      if (isAnswered(task)) return { to, kind: "answer" };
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
