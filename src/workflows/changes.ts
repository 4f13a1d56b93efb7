// The events with which a workflow moves its own tasks.

import { unmetAmong } from "../board/inbox/dependencies.ts";
import type { Board } from "../board/model/board.ts";
import type { BoardEvent, ChangeDetails } from "../board/model/events.ts";
import type { LandingNote } from "../board/model/landing.ts";
import type { Move } from "../board/model/lifecycle.ts";
import { isOpen, type Task } from "../board/model/task.ts";
import { stepTaskIds, type Workflow, type WorkflowStop } from "../board/model/workflow.ts";
import { moveTask } from "../board/tasks/move.ts";
import { type BoardStore, taskFinder } from "../store/board-store.ts";

export function move(task: Task, how: Move, body: string, more?: ChangeDetails): BoardEvent {
  return moveTask(task, how, { body, wake: true, ...more });
}

/** Closed tasks leave the board when there are many. */
export function restored(task: Task, board: Board): BoardEvent[] {
  return board.tasks.has(task.id) ? [] : [{ type: "task.restored", task: task.id, record: task }];
}

/** Has those of the tasks that are closed done again, each after those that it follows. */
export async function again(ids: string[], body: string, store: BoardStore, loopedBy?: string): Promise<BoardEvent[]> {
  const find = taskFinder(store);
  const all = new Set(ids);
  const events: BoardEvent[] = [];
  for (const id of ids) {
    const task = await find(id);
    const before: Pick<Task, "id" | "status">[] = [];
    for (const other of task?.after ?? []) {
      before.push({ id: other, status: all.has(other) ? "pending" : ((await find(other))?.status ?? "pending") });
    }
    if (!task || isOpen(task)) continue;
    const details = { body, unmet: unmetAmong(before), loopedBy };
    events.push(...restored(task, store.state), moveTask(task, "repeat", details));
  }
  return events;
}

export type Ending = Pick<WorkflowStop, "reason"> & {
  status: WorkflowStop["status"] | "completed";
  quiet?: true;
  handIn?: LandingNote;
};

/** Closes the workflow's task, and cancels the steps that are left, which stops their runs. */
export function ending(workflow: Workflow, { status, reason, quiet, handIn }: Ending, board: Board): BoardEvent[] {
  const left = (ids: string[]) => ids.flatMap((id) => board.tasks.get(id) ?? []).filter(isOpen);
  const how = status === "completed" ? "endCompleted" : status === "failed" ? "endFailed" : "endCanceled";
  return [
    { type: "workflow.ended", workflow: workflow.id },
    // From the last, so that none is passed on to followers that are about to close.
    ...left(stepTaskIds(workflow))
      .reverse()
      .map((step) => move(step, "endCanceled", "The workflow has ended.")),
    ...left([workflow.id]).map((own) =>
      handIn ? move(own, "done", reason, { landing: handIn }) : move(own, how, reason, { quiet }),
    ),
  ];
}
