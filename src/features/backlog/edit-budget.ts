// The part of an edit that lets a task go on which has used up its budget.

import { HUMAN } from "../../base/names.ts";
import type { Budget } from "../../board/model/run.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import { costText, tokensOf } from "../../board/model/usage.ts";
import { type Context, isSandboxed } from "../../context/context.ts";
import { allowanceOf, taskHold } from "../../settings/limits.ts";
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

/** Returns what the caller has to know, if the budget stays lower than they have asked, or than the task needs. */
export function grantBudget(task: Task, wanted: Budget, context: Context): string[] {
  const { caller, paths } = context;
  const kept = Object.keys(wanted).length > 0 ? keptBudget(task, paths) : undefined;
  if (!kept) return [];
  if (caller.actor.name === HUMAN && !isSandboxed(context)) {
    keepBudget(task, { ...kept, ...wanted }, paths);
    const spent = isOpen(task) && taskHold(task, paths) && allowanceOf(task, paths)?.spent;
    if (!spent) return [];
    const used = [costText(spent.usage, 2) ?? [], `${tokensOf(spent.usage)} tokens`, `${Math.ceil(spent.seconds)} s`];
    return [`That is used up too, so it still waits. Its runs have used ${used.flat().join(", ")}.`];
  }
  const isRaised = (field: keyof Budget) => field in wanted && (wanted[field] ?? Infinity) > (kept[field] ?? Infinity);
  return Object.values(FIELDS).some(isRaised)
    ? ["Only the person can raise its budget, so the lower one still holds."]
    : [];
}
