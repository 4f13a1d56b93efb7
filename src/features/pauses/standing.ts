import { duration, SECOND } from "../../base/time.ts";
import type { Task } from "../../board/model/task.ts";
import { costText, tokensOf } from "../../board/model/usage.ts";
import type { Context } from "../../context/context.ts";
import { allowanceOf, hasDayBudget } from "../../settings/limits.ts";
import { readPauses } from "../../settings/pauses.ts";
import { stateText } from "./handlers.ts";
import { todayOf } from "./waits.ts";

/** For a screen that stays open: who is paused, and what is used of the day's budget, as far as there is either. */
export function standingLimits(context: Context): { pause?: string; today?: string } {
  const pauses = readPauses(context.paths);
  return {
    pause: pauses.size > 0 ? stateText(pauses) : undefined,
    today: hasDayBudget(context.config) ? todayOf(context).line : undefined,
  };
}

/** What a task has used of its budget, a live run included. Empty if it has none. */
export function budgetText(task: Task, { paths }: Context): string {
  const { budget = {}, spent } = allowanceOf(task, paths) ?? {};
  const { costUsd, tokens, seconds } = budget;
  const usage = spent?.usage ?? {};
  const cost = costText(usage, 2) ?? (usage.hasUnknownCost || tokensOf(usage) > 0 ? "an unknown cost" : "$0.00");
  return [
    costUsd === undefined ? [] : `${cost} of $${costUsd.toFixed(2)}`,
    tokens === undefined ? [] : `${tokensOf(usage)} of ${tokens} tokens`,
    seconds === undefined ? [] : `${duration((spent?.seconds ?? 0) * SECOND)} of ${duration(seconds * SECOND)}`,
  ]
    .flat()
    .join(", ");
}
