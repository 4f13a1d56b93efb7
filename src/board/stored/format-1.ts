import { isObject } from "../../base/shapes.ts";

/** Gives a task that format 1 stored the names that its fields have today. It works in place. */
export function renameOldFields(task: unknown): unknown {
  if (!isObject(task) || (task.open === undefined && task.job === undefined)) return task;
  if (task.open !== undefined) task.unassigned ??= task.open;
  if (task.job !== undefined) task.runId ??= task.job;
  delete task.open;
  delete task.job;
  return task;
}
