import type { Task } from "../model/task.ts";

/** What a task's status leaves unsaid, and would mislead without. */
export const CONDITIONS = ["held", "ready_to_land", "undone", "skipped", "excused"] as const;
export type Condition = (typeof CONDITIONS)[number];

export function conditionOf({ status, landing, step, thread }: Task): Condition | undefined {
  if (landing?.hold) return landing.hold.reason === "waits" ? "ready_to_land" : "held";
  if (status !== "completed" && status !== "canceled") return undefined;
  const isUndone = thread?.findLast(({ kind }) => kind === "undone" || kind === "cancel")?.kind === "undone";
  if (status === "canceled" && isUndone) return "undone";
  return step?.isSkipped ? "skipped" : step?.isExcused ? "excused" : undefined;
}
