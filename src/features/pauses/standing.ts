import type { Context } from "../../context/context.ts";
import { hasDayBudget } from "../../settings/limits.ts";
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
