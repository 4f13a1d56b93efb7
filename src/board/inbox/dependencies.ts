import { firstFew } from "../../base/text.ts";
import type { Board } from "../model/board.ts";
import { isOpen, type Task, type Unmet } from "../model/task.ts";

const MAX_NAMED = 10;

/** Those of the tasks that are not complete, or undefined if all are. */
export function unmetAmong(tasks: Pick<Task, "id" | "status">[]): Unmet[] | undefined {
  const unmet = tasks.flatMap((task): Unmet[] => {
    if (task.status === "completed") return [];
    return [isOpen(task) ? { taskId: task.id } : { taskId: task.id, ended: task.status as Unmet["ended"] }];
  });
  return unmet.length > 0 ? unmet : undefined;
}

/** The ids of the tasks that hold it back now. */
export function blockedBy({ held, unmet = [] }: Task): string[] {
  return held ? unmet.map(({ taskId }) => taskId) : [];
}

/** A dependency that holds it back, and will not complete unless somebody steps in. */
export function deadEndOf({ held, unmet }: Task): Unmet | undefined {
  return held && unmet?.find(({ ended }) => ended);
}

export function endingOf({ ended }: Unmet): string {
  return ended === "failed" ? "failed" : "was canceled";
}

/** The nearest task with a dead end, among this one and all that it waits for, directly or not. */
export function stuckBehind(task: Task, board: Board): Task | undefined {
  const reached = new Set([task]);
  // The loop also reaches the tasks that are added while it runs.
  for (const next of reached) {
    if (deadEndOf(next)) return next;
    for (const id of blockedBy(next)) reached.add(board.tasks.get(id) ?? task);
  }
  return undefined;
}

/** Such as `tasks 3 (failed), 4`. Dead ends come first, so that a long list cannot hide them. */
export function describeUnmet({ unmet = [] }: Task): string {
  const ordered = [...unmet.filter(({ ended }) => ended), ...unmet.filter(({ ended }) => !ended)];
  return namedTasks(ordered.map(({ taskId, ended }) => (ended ? `${taskId} (${ended})` : taskId)));
}

export function namedTasks(ids: string[]): string {
  return `task${ids.length === 1 ? "" : "s"} ${firstFew(ids, MAX_NAMED)}`;
}

/**
 * A cycle that can be reached from `starts`, as a path that ends where it began: each task on it follows the next. If
 * there is none, `cleared` has all that can be reached, each after those that it follows.
 */
export function findCycle(
  starts: Iterable<string>,
  afterOf: (id: string) => string[] | undefined,
  cleared = new Set<string>(),
): string[] | undefined {
  // A chain may be longer than the call stack is deep.
  const path: string[] = [];
  const onPath = new Set<string>();
  const choices = [starts[Symbol.iterator]()];
  for (let choice = choices.at(-1); choice; choice = choices.at(-1)) {
    const { done, value: id } = choice.next();
    if (done) {
      const left = path.pop() ?? "";
      choices.pop();
      onPath.delete(left);
      cleared.add(left);
    } else if (onPath.has(id)) return [...path.slice(path.indexOf(id)), id];
    else if (!cleared.has(id)) {
      path.push(id);
      onPath.add(id);
      choices.push((afterOf(id) ?? []).values());
    }
  }
  return undefined;
}

export function describeCycle(path: string[]): string {
  const skipped = path.length - 2 * MAX_NAMED;
  const steps = skipped > 1 ? [...path.slice(0, MAX_NAMED), `(${skipped} more)`, ...path.slice(-MAX_NAMED)] : path;
  return steps.join(" → ");
}
