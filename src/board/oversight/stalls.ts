// Tells the person of the tasks that have stood still for too long, once for each cause.

import { timeOf } from "../../base/time.ts";
import type { BoardEvent } from "../model/events.ts";
import { isOpen, type Task } from "../model/task.ts";
import type { BoardView } from "../model/view.ts";
import { loadDue } from "./look-at.ts";
import { isBacklog, LEAST_PATIENCE, oversightOf } from "./oversight.ts";

type Stalled = Extract<BoardEvent, { type: "delivery.stalled" }>;

/** When a report may next be due. A time in the future may yet move. */
export function nextStallAt(view: BoardView): number {
  let first = loadDue(view);
  for (const task of view.board.tasks.loaded()) first = Math.min(first, dueAt(task, view));
  return first;
}

/** The reports that are due, once `loadDue` has read their tasks. */
export function stalls(view: BoardView): Stalled[] {
  const overdue = view.board.tasks.loaded().filter((task) => dueAt(task, view) <= view.now);
  const reports = new Map<string, Stalled>();
  for (const task of overdue.sort((a, b) => Number(a.id) - Number(b.id))) {
    const { who = null, cause = "persons_turn" } = oversightOf(task, view) ?? {};
    if (cause === "persons_turn") continue;
    const key = isBacklog(cause) ? JSON.stringify([cause, who, task.project]) : task.id;
    const first = reports.get(key);
    if (!first) reports.set(key, { type: "delivery.stalled", task: task.id, cause, who });
    else if (first.others) first.others.push(task.id);
    else first.others = [task.id];
  }
  return [...reports.values()];
}

/** Every command asks this, and most tasks are too fresh to be worth weighing. */
function dueAt(task: Task, view: BoardView): number {
  if (!isOpen(task)) return Number.POSITIVE_INFINITY;
  const movedAt = movedAtOf(task);
  if (Math.abs(view.now - movedAt) < LEAST_PATIENCE) return movedAt + LEAST_PATIENCE;
  return oversightOf(task, view)?.hearsAt ?? Number.POSITIVE_INFINITY;
}

/** A server weighs every task at every call, and would spend most of that on parsing the same times. */
const parsedTimes = new WeakMap<Task, { text: string; time: number }>();

function movedAtOf(task: Task): number {
  const known = parsedTimes.get(task);
  if (known?.text === task.updatedAt) return known.time;
  const time = timeOf(task.updatedAt);
  parsedTimes.set(task, { text: task.updatedAt, time });
  return time;
}
