import type { Task } from "../board/task.ts";

/** Rows for a task's facts. */
export function codeFacts(_task: Task): Record<string, string | undefined> {
  return {};
}

/** Fields for a task's JSON. */
export function codeJson(_task: Task): object {
  return {};
}
