// What runs have used, by day and by task, and the budget that each task was given. It is kept beside the settings, so
// that nothing in the data folder can lift a limit. Each run has a file of its own, so no two processes write one.
import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DAY, timeOf } from "../base/time.ts";
import type { Budget, Spent } from "../board/model/run.ts";
import type { Task } from "../board/model/task.ts";
import { sumUsage } from "../board/model/usage.ts";
import { namesIn, savedJson, saveJson } from "../system/files.ts";
import type { Paths } from "./paths.ts";

type Named = Pick<Task, "id" | "createdAt">;

const BUDGET = "budget";
const DAYS_KEPT = 7;
/** From its last run, or from when its budget was set. */
const TASKS_KEPT_FOR = 90 * DAY;

/** A day is that of this machine's time zone. */
export function dayFolder(now: number, paths: Paths): string {
  const day = new Date(now);
  return join(rootOf(paths), `day-${day.getFullYear()}-${day.getMonth() + 1}-${day.getDate()}`);
}

export function endOfDay(now: number): number {
  return new Date(now).setHours(24, 0, 0, 0);
}

export function taskFolder({ id, createdAt }: Named, paths: Paths): string {
  return join(rootOf(paths), `task-${Number(id)}-${timeOf(createdAt)}`);
}

export function spentIn(folder: string): Spent {
  const parts = sharesIn(folder).map((path) => savedJson<Spent>(path));
  return {
    usage: sumUsage(...parts.map((part) => part?.usage)),
    seconds: parts.reduce((sum, part) => sum + (part?.seconds ?? 0), 0),
  };
}

export function saveShare(folder: string, name: string, share: Spent): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  saveJson(join(folder, `${name}.json`), share);
}

export function forgetShares(folder: string): void {
  for (const path of sharesIn(folder)) rmSync(path, { force: true });
}

export function keptBudget(task: Named, paths: Paths): Budget | undefined {
  const folder = taskFolder(task, paths);
  return namesIn(folder).includes(BUDGET) ? savedJson(join(folder, BUDGET)) : undefined;
}

export function keepBudget(task: Named, budget: Budget, paths: Paths): void {
  mkdirSync(taskFolder(task, paths), { recursive: true, mode: 0o700 });
  saveJson(join(taskFolder(task, paths), BUDGET), budget);
}

export function forgetOldSpending(paths: Paths): void {
  for (const name of namesIn(rootOf(paths))) {
    const folder = join(rootOf(paths), name);
    const age = Date.now() - statSync(folder).mtimeMs;
    if (age > (name.startsWith("day-") ? DAYS_KEPT * DAY : TASKS_KEPT_FOR)) rmSync(folder, { recursive: true });
  }
}

function sharesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (name.endsWith(".json") ? join(folder, name) : []));
}

function rootOf({ trusted }: Paths): string {
  return join(trusted, "spending");
}
