// The events with which a workflow moves its own tasks.

import { unmetAmong } from "../board/inbox/dependencies.ts";
import type { Board } from "../board/model/board.ts";
import type { BoardEvent, TaskChanged } from "../board/model/events.ts";
import { isOpen, type Task } from "../board/model/task.ts";
import { stepTaskIds, type Workflow, type WorkflowStop } from "../board/model/workflow.ts";
import { type BoardStore, taskFinder } from "../store/board-store.ts";

const STATUS_AFTER = { done: "completed", fail: "failed", cancel: "canceled", review: "review_requested" } as const;

export function move(
  task: string,
  action: keyof typeof STATUS_AFTER,
  body: string,
  more?: Partial<TaskChanged>,
): BoardEvent {
  return { type: "task.changed", task, action, status: STATUS_AFTER[action], body, wake: true, ...more };
}

/** Closed tasks leave the board when there are many. */
export function restored(task: Task, board: Board): BoardEvent[] {
  return board.tasks.has(task.id) ? [] : [{ type: "task.restored", task: task.id, record: task }];
}

/** Has those of the tasks that are closed done again, each after those that it follows. */
export async function again(ids: string[], body: string, store: BoardStore): Promise<BoardEvent[]> {
  const find = taskFinder(store);
  const all = new Set(ids);
  const events: BoardEvent[] = [];
  for (const id of ids) {
    const task = await find(id);
    if (!task || isOpen(task)) continue;
    const before: Pick<Task, "id" | "status">[] = [];
    for (const other of task.after ?? []) {
      before.push({ id: other, status: all.has(other) ? "pending" : ((await find(other))?.status ?? "pending") });
    }
    const reopening = { type: "task.changed", task: id, action: "reopen", status: "pending", body } as const;
    events.push(...restored(task, store.state), { ...reopening, unmet: unmetAmong(before) });
  }
  return events;
}

export type Ending = Pick<WorkflowStop, "reason"> & { status: WorkflowStop["status"] | "completed"; quiet?: true };

/** Closes the workflow's task, and cancels the steps that are left, which stops their runs. */
export function ending(workflow: Workflow, { status, reason, quiet }: Ending, board: Board): BoardEvent[] {
  const isLeft = (id: string) => isOpen(board.tasks.get(id) ?? { status: "canceled" });
  const action = status === "completed" ? "done" : status === "failed" ? "fail" : "cancel";
  return [
    { type: "workflow.ended", workflow: workflow.id },
    // From the last, so that none is passed on to followers that are about to close.
    ...stepTaskIds(workflow)
      .filter(isLeft)
      .reverse()
      .map((id) => move(id, "cancel", "The workflow has ended.")),
    ...(isLeft(workflow.id) ? [move(workflow.id, action, reason, { quiet })] : []),
  ];
}
