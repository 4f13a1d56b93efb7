import type { Board } from "../model/board.ts";
import type { Task } from "../model/task.ts";
import { isPausedStep } from "../model/workflow.ts";

/** What a task's status leaves unsaid, and would mislead without. */
export const CONDITIONS = ["held", "ready_to_land", "undone", "skipped", "excused", "paused"] as const;
export type Condition = (typeof CONDITIONS)[number];

export function isPausedWorkflow({ id, workflow, status }: Task, { tasks }: Board): boolean {
  if (!workflow || status !== "working") return false;
  return tasks.where((task) => task.step?.workflow === id && isPausedStep(task)).length > 0;
}

export function conditionOf({ status, landing, step, thread, held }: Task): Condition | undefined {
  if (isPausedStep({ status, step, held })) return "paused";
  if (landing?.hold) return landing.hold.reason === "waits" ? "ready_to_land" : "held";
  if (status !== "completed" && status !== "canceled") return undefined;
  const isUndone = thread?.findLast(({ kind }) => kind === "undone" || kind === "cancel")?.kind === "undone";
  if (status === "canceled" && isUndone) return "undone";
  return step?.isSkipped ? "skipped" : step?.isExcused ? "excused" : undefined;
}
