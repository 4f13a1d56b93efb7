// The part of an edit that lets a task go on which has used up its budget.

import { HUMAN } from "../../base/names.ts";
import type { Budget } from "../../board/model/run.ts";
import type { Task } from "../../board/model/task.ts";
import { type Context, isSandboxed } from "../../context/context.ts";
import { keepBudget, keptBudget } from "../../settings/spending.ts";
import { type OptionsRequest, optionsFrom } from "../items/run-options.ts";

const FIELDS = { maxCost: "costUsd", maxTokens: "tokens", maxTimeSeconds: "seconds" } as const;

/** The parts of the budget that an edit names. One that it unsets is undefined. */
export function budgetIn(given: OptionsRequest, unset: Set<string>): Budget {
  const { budget = {} } = optionsFrom(given);
  const named = Object.entries(FIELDS).filter(([key, field]) => unset.has(key) || budget[field] !== undefined);
  return Object.fromEntries(named.map(([, field]) => [field, budget[field]]));
}

export function isOnlyBudget(given: OptionsRequest, unset: Set<string>): boolean {
  const set = Object.entries(given).flatMap(([key, value]) => (value === undefined ? [] : key));
  return [...set, ...unset].every((key) => key in FIELDS || key === "files");
}

/** Returns what the caller has to know, if the budget that is kept for the task stays lower than they have asked. */
export function grantBudget(task: Task, wanted: Budget, context: Context): string[] {
  const { caller, paths } = context;
  const kept = Object.keys(wanted).length > 0 ? keptBudget(task, paths) : undefined;
  if (!kept) return [];
  if (caller.actor.name === HUMAN && !isSandboxed(context)) {
    keepBudget(task, { ...kept, ...wanted }, paths);
    return [];
  }
  const isRaised = (field: keyof Budget) => field in wanted && (wanted[field] ?? Infinity) > (kept[field] ?? Infinity);
  return Object.values(FIELDS).some(isRaised)
    ? ["Only the person can raise its budget, so the lower one still holds."]
    : [];
}
