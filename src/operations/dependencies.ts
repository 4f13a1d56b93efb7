import type { Change } from "../board/decide.ts";
import { unmetAmong } from "../board/dependencies.ts";
import type { Task } from "../board/task.ts";
import { taskFinder } from "../store/board-store.ts";
import type { Bridge } from "./bridge.ts";
import { noSuchTask } from "./find.ts";

export type Finder = ReturnType<typeof taskFinder>;

/** Those of the tasks that exist, in any project and in the archive. */
export async function tasksAmong(ids: string[] | undefined, find: Finder): Promise<Task[]> {
  const tasks: Task[] = [];
  for (const id of ids ?? []) {
    const task = await find(id);
    if (task) tasks.push(task);
  }
  return tasks;
}

export async function requireTasks(ids: string[] | undefined, find: Finder): Promise<Task[]> {
  for (const id of ids ?? []) if (!(await find(id))) throw noSuchTask(id);
  return tasksAmong(ids, find);
}

/** A closed task does not follow what becomes of its dependencies, so reopening it looks at them afresh. */
export async function withDependencies(change: Change, task: Task, { store }: Bridge): Promise<Change> {
  if (change.action !== "reopen") return change;
  return { ...change, unmet: unmetAmong(await tasksAmong(task.after, taskFinder(store))) };
}
