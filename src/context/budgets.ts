import { HUMAN } from "../base/names.ts";
import type { Board } from "../board/model/board.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Paths } from "../settings/paths.ts";
import { forgetShares, keepBudget, keptBudget, taskFolder } from "../settings/spending.ts";

/** Keeps the budgets that these events set out of the data folder's reach. Only the person can grant one anew. */
export function keepBudgets(events: BoardEvent[], by: string, board: Board, paths: Paths): void {
  const isPerson = by === HUMAN;
  for (const event of events) {
    const id = event.type === "run.started" ? event.run.job?.task : "task" in event ? event.task : undefined;
    const task = board.tasks.get(id ?? "");
    if (!task || task.step) continue;
    const { budget } = task.options ?? {};
    if (event.type === "task.changed") {
      if (event.action === "reopen" && isPerson) forgetShares(taskFolder(task, paths));
    } else if (budget && !keptBudget(task, paths)) keepBudget(task, budget, paths);
  }
}
