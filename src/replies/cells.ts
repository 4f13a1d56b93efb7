import { duration } from "../base/time.ts";
import type { Priority, Status, Task } from "../board/model/task.ts";
import { conditionOf } from "../board/tasks/condition.ts";
import { inWords } from "../board/tasks/status-words.ts";
import type { Cell, Tone } from "./reply.ts";

const STATUS_TONES: Record<Status | "skipped" | "paused", Tone> = {
  paused: "attention",
  pending: "attention",
  working: "busy",
  input_required: "attention",
  checking: "busy",
  landing: "busy",
  review_requested: "attention",
  changes_requested: "attention",
  completed: "good",
  failed: "bad",
  canceled: "quiet",
  skipped: "quiet",
};

/** To the board, a step that was skipped, or has failed and is optional, is completed, so that the next can begin. */
export function statusWord(task: Task): Status | "skipped" | "paused" {
  const condition = conditionOf(task);
  if (condition === "skipped" || condition === "paused") return condition;
  return condition === "excused" ? "failed" : task.status;
}

export function holdWord({ landing }: Task): string | undefined {
  return landing?.hold && (landing.hold.reason === "waits" ? "ready to land" : "held");
}

/** With a word on why it does not move on, or on how it has ended. */
export function statusText(task: Task): string {
  const condition = conditionOf(task);
  const note = condition === "excused" ? "optional" : condition === "undone" ? condition : holdWord(task);
  return inWords(statusWord(task)) + (note ? ` (${note})` : "");
}

export function statusCell(task: Task): Cell {
  return { text: statusText(task), tone: task.landing?.hold ? "attention" : STATUS_TONES[statusWord(task)] };
}

export function priorityCell(priority: Priority): Cell {
  return { text: priority, tone: priority === "normal" ? "quiet" : "bad" };
}

export function quiet(text: string): Cell {
  return { text, tone: "quiet" };
}

export function age(time: string): string {
  return duration(Date.now() - Date.parse(time));
}

export function route({ from, to }: Task): string {
  return `${from} → ${to ?? "anyone"}`;
}

export function place(project: string | null): string {
  return project === null ? "" : ` in ${project}`;
}
