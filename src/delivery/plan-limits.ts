// What pauses and budgets make of the plan. `settings/limits.ts` says what they hold back.

import { callsToAct, type Hold, handsOverWork, isPersonsLimit, type Task } from "../board/model/task.ts";
import type { Settings } from "../settings/config.ts";
import { holdOnAgent, pauseHold, taskHold } from "../settings/limits.ts";
import { hold, type Item, isAboutTask, type Step } from "./step.ts";

/** Returns the function that says which of the person's limits keeps an item from a run. It asks once for each agent. */
export function limitFinder(settings: Settings): (item: Item<Task>) => Hold | undefined {
  const byAgent = new Map<string, Hold | undefined>();
  return ({ about: task, notice }) => {
    const agent = notice.to ?? "";
    if (!byAgent.has(agent)) byAgent.set(agent, holdOnAgent(agent, settings));
    // This spares a long backlog a look at the disk. A budget that the board has lost is found by the first run.
    const mayHaveBudget = task.options?.budget || task.attempts;
    const own = handsOverWork(notice.kind) && mayHaveBudget ? taskHold(task, settings.paths) : undefined;
    return own ?? byAgent.get(agent);
  };
}

/** A task's budget that was raised, but not by enough, is another limit. */
function isSame(limit: Hold | undefined, held: Hold | undefined): boolean {
  return limit?.reason === held?.reason && (limit?.reason !== "task_budget" || limit.detail === held?.detail);
}

/** Takes the wakes of paused agents out of the steps for a queue, and unmarks the items that are held no longer. */
export function withLimits(steps: Step[], queue: Item[], settings: Settings): Step[] {
  const limitOf = limitFinder(settings);
  const lifted = queue
    .filter(isAboutTask)
    .filter(({ notice }) => isPersonsLimit(notice.hold) && !notice.hold?.machine)
    .filter((item) => !isSame(limitOf(item), item.notice.hold));
  const allowed = steps.flatMap((step): Step[] => {
    const pause = step.kind === "wake" && pauseHold(step.session.name, settings.paths);
    if (!pause) return [step];
    const calls = step.items.filter(isAboutTask).filter(({ notice }) => callsToAct(notice.kind));
    return hold(
      calls.filter((item) => limitOf(item)?.reason === "paused"),
      pause,
    );
  });
  return lifted.length > 0 ? [...allowed, { kind: "lift", at: 0, items: lifted }] : allowed;
}
