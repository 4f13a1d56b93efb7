import type { EventContext, TaskChanged } from "./events.ts";
import { maybe, shaped, text } from "./shapes.ts";
import type { Task } from "./task.ts";

/** What a step of the lifecycle found in the work tree. */
export interface CodeNote {
  commit?: string;
}

/** The exact code that a task's work started from and ended at. */
export interface Code {
  commit?: string;
}

export const isCodeNote = shaped({ commit: maybe(text) });

/** Sees every step of a task, after it has moved. */
export function evolveCode(_task: Task, _event: TaskChanged, _context: EventContext): void {}
