// moves.test.js has the compiler check this file. A line that is expected to be an error, and is none, fails it.
import type { BoardEvent } from "../../../src/board/model/events.ts";
import type { Task } from "../../../src/board/model/task.ts";
import type { Change } from "../../../src/board/tasks/decide.ts";
import { moveTask } from "../../../src/board/tasks/move.ts";

declare const task: Task;
const made = moveTask(task, "expire");

export const events: BoardEvent[] = [
  made,
  // @ts-expect-error It is written by hand.
  { type: "task.changed", task: "1", action: "expire", status: "failed" },
  // @ts-expect-error It is a copy with another status.
  { ...made, status: "completed" },
  // @ts-expect-error The status comes from the table.
  moveTask(task, "done", { status: "failed" }),
  // @ts-expect-error Another event makes this move.
  moveTask(task, "admitRun"),
];

// @ts-expect-error Only `applyMove` writes a task's status.
task.status = "completed";
// @ts-expect-error An event stays as it was made.
made.status = "completed";
// @ts-expect-error A caller cannot ask for one of the system's moves.
export const change: Change = { action: "excuseStep" };
