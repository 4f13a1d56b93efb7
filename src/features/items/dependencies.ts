import { checkDependencies } from "../../base/input.ts";
import { unmetAmong } from "../../board/inbox/dependencies.ts";
import type { Board } from "../../board/model/board.ts";
import type { Task } from "../../board/model/task.ts";
import type { Change } from "../../board/tasks/decide.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { taskFinder } from "../../store/board-store.ts";
import { noSuchTask, resolveId } from "./find.ts";

export type Finder = ReturnType<typeof taskFinder>;

/** The ids for what a user typed, which may be those that imported tasks had before. */
export async function resolveIds(inputs: string[] | undefined, context: Context): Promise<string[] | undefined> {
  if (!inputs) return undefined;
  const view = callerViewOf(context);
  const ids: string[] = [];
  for (const input of inputs) ids.push(await resolveId(context, input, view));
  return checkDependencies(ids);
}

/** Those of the tasks that exist, in any project and in the archive. */
export async function tasksAmong(ids: string[] | undefined, find: Finder): Promise<Task[]> {
  const tasks: Task[] = [];
  for (const id of ids ?? []) {
    const task = await find(id);
    if (task) tasks.push(task);
  }
  return tasks;
}

export async function requireTasks(ids: string[] | undefined, find: Finder, board: Board): Promise<Task[]> {
  for (const id of ids ?? []) if (!(await find(id))) throw noSuchTask(id, board);
  return tasksAmong(ids, find);
}

/** A closed task does not follow what becomes of its dependencies, so reopening it looks at them afresh. */
export async function withDependencies(change: Change, task: Task, { store }: Context): Promise<Change> {
  if (change.action !== "reopen") return change;
  return { ...change, unmet: unmetAmong(await tasksAmong(task.after, taskFinder(store))) };
}

/** The tasks of a long list may all follow one in the archive, whose file is then read once. */
const finders = new WeakMap<Context, Finder>();

/** For showing them, once the operation is over. */
export function dependenciesOf({ after }: Task, context: Context): Promise<Task[]> {
  const find = finders.get(context) ?? taskFinder(context.store);
  finders.set(context, find);
  return tasksAmong(after, find);
}
