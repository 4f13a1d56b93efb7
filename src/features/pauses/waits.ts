// What waits for a limit, and until when, for `why`, `status` and Needs you.
import { detailText } from "../../base/attempt-detail.ts";
import { count } from "../../base/text.ts";
import { clockTime, isoTime } from "../../base/time.ts";
import type { Run } from "../../board/model/run.ts";
import { endsByItself, type Hold, isPersonsLimit, type Task } from "../../board/model/task.ts";
import { costText, tokensOf } from "../../board/model/usage.ts";
import { isVisible } from "../../board/model/view.ts";
import { taskOfJob } from "../../board/runs/evolve-runs.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { plan } from "../../delivery/plan.ts";
import { hourlyHold } from "../../delivery/plan-launch.ts";
import { isTimed, itemsOf } from "../../delivery/step.ts";
import { hasDayBudget, usedToday } from "../../settings/limits.ts";
import { endOfDay } from "../../settings/spending.ts";

const MAX_LINES = 5;

export interface Wait {
  task: Task;
  hold: Hold;
  /** Absent if only the person can end it. */
  until?: number;
  /** Set if its run is there already, and waits. */
  run?: Run;
}

export function waits(context: Context): Wait[] {
  const view = callerViewOf(context);
  const { board, now } = view;
  const isLimit = (hold: Hold | undefined) => endsByItself(hold) || isPersonsLimit(hold);
  const held = board.tasks.where(({ notices }) => notices.some(({ hold }) => isLimit(hold)));
  const runs = [...board.runs.values()];
  const steps = held.length > 0 || runs.some(({ unattended }) => unattended) ? plan(view, context).filter(isTimed) : [];
  const times = new Map(steps.flatMap((step) => itemsOf(step).map(({ about }) => [about.id, step.at] as const)));
  const inOutbox = held.flatMap((task): Wait[] => {
    const hold = task.notices.find((notice) => isLimit(notice.hold))?.hold;
    const until = times.get(task.id);
    // One whose limit has ended keeps the mark while it waits for room.
    return hold && (until !== undefined || isPersonsLimit(hold) || hold.machine) ? [{ task, hold, until }] : [];
  });
  const inRuns = runs.flatMap((run): Wait[] => {
    const [{ hold }, task] = [run, taskOfJob(run, board)];
    const adoption = steps.find((step) => step.kind === "adopt" && step.run === run && step.at > now);
    if (adoption && task) return [{ task, hold: hourlyHold(context.config), until: adoption.at, run }];
    const until = hold?.reason === "daily_budget" && !hold.machine ? endOfDay(now) : undefined;
    return hold && task ? [{ task, hold, until, run }] : [];
  });
  return [...inOutbox, ...inRuns].filter(({ task }) => isVisible(task, view));
}

/** A sentence to follow another, or nothing. */
export function goesOnAt(until: number | undefined): string {
  return until === undefined ? "" : ` It goes on by itself ${clockTime(until, Date.now())}.`;
}

type SharedWait = Wait & { ids: string[] };

export function waitsByLimit(context: Context): SharedWait[] {
  const groups = new Map<string, SharedWait>();
  for (const wait of waits(context)) {
    const key = `${wait.hold.detail} ${wait.until}`;
    groups.set(key, groups.get(key) ?? { ...wait, ids: [] });
    groups.get(key)?.ids.push(wait.task.id);
  }
  return [...groups.values()];
}

export function limitsJson(all: SharedWait[]) {
  return all.map(({ ids, hold: { reason, detail }, until }) => ({
    ...{ reason, detail, tasks: ids },
    until: until === undefined ? null : isoTime(until),
  }));
}

/** For `status`: a line for each limit that work waits for, and one for the day's budget. */
export function limitsReport(context: Context): { lines: string[]; json: object } {
  const all = waitsByLimit(context);
  const lines = all.slice(0, MAX_LINES).map(({ ids, hold, until }) => {
    const who = ids.length > 1 ? `${count(ids.length, "task")} wait` : `Task ${ids[0]} waits`;
    return `${who}, as ${detailText(hold.detail)}.${goesOnAt(until).replace("It goes", "Work goes")}`;
  });
  const today = hasDayBudget(context.config) ? todayOf(context) : undefined;
  return { lines: [...lines, ...(today ? [today.line] : [])], json: { limits: limitsJson(all), today: today?.json } };
}

export function todayOf({ config: { budget }, paths }: Context) {
  const usage = usedToday(paths);
  const { dailyTokens, dailyCostUsd } = budget;
  const { costUsd, hasUnknownCost = false } = usage;
  const tokens = `${tokensOf(usage)}${dailyTokens === undefined ? "" : ` of ${dailyTokens}`} tokens`;
  const cost = costText(usage, 2) ?? (hasUnknownCost ? undefined : "$0.00");
  const most = dailyCostUsd === undefined ? undefined : `$${dailyCostUsd.toFixed(2)}`;
  const known = cost ? `${tokens}, and ${cost}${most ? ` of ${most}` : ""}` : tokens;
  const gap = cost
    ? " Some runs have reported no cost, so the true amount may be higher."
    : ` No run has reported its cost, so nothing counts towards the limit of ${most}.`;
  return {
    line: `Used today: ${known}.${hasUnknownCost && most ? gap : ""}`,
    json: { tokens: tokensOf(usage), costUsd: costUsd ?? (hasUnknownCost ? null : 0), hasUnknownCost, ...budget },
  };
}
