import { isoTime } from "../../base/time.ts";
import { byUrgency, isOpen, isPersonsLimit } from "../../board/model/task.ts";
import { tokensOf } from "../../board/model/usage.ts";
import { isVisible } from "../../board/model/view.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { dataReply, type Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { allowanceOf, hasDayBudget, limitReached } from "../../settings/limits.ts";
import { endOfDay } from "../../settings/spending.ts";
import { limitsJson, todayOf, waitsByLimit } from "./waits.ts";

export async function showBudgets(context: Context): Promise<Reply<Shape<"Limits">>> {
  const view = callerViewOf(context);
  const { dailyCostUsd = null, dailyTokens = null } = context.config.budget;
  const endsAt = isoTime(endOfDay(view.now));
  const today = hasDayBudget(context.config) ? { ...todayOf(context).json, dailyCostUsd, dailyTokens, endsAt } : null;
  // One that the board has lost is still kept beside the settings, and shows once it holds its task.
  const tasks = view.board.tasks.where(
    ({ status, options, notices }) =>
      isOpen({ status }) && (options?.budget !== undefined || notices.some(({ hold }) => isPersonsLimit(hold))),
  );
  const budgets = tasks
    .filter((task) => isVisible(task, view))
    .sort(byUrgency)
    .flatMap((task) => {
      const { budget, spent } = allowanceOf(task, context.paths) ?? {};
      if (!budget || !spent || Object.values(budget).every((amount) => amount === undefined)) return [];
      return {
        ...{ taskId: task.id, subject: task.subject, project: task.project },
        ...{
          maxCost: budget.costUsd ?? null,
          maxTokens: budget.tokens ?? null,
          maxTimeSeconds: budget.seconds ?? null,
        },
        ...{ costUsd: spent.usage.costUsd ?? null, tokens: tokensOf(spent.usage), seconds: spent.seconds },
        isUsedUp: limitReached(budget, spent) !== undefined,
      };
    });
  budgets.sort((a, b) => Number(b.isUsedUp) - Number(a.isUsedUp));
  return dataReply({ limits: limitsJson(waitsByLimit(context)), today, budgets });
}
