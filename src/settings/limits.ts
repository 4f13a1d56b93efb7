// What the person's pauses and budgets hold back.
import { ALL } from "../board/model/post.ts";
import type { Budget, Spent } from "../board/model/run.ts";
import type { Hold, Task } from "../board/model/task.ts";
import { tokensOf, type Usage } from "../board/model/usage.ts";
import { WORKFLOW } from "../board/model/workflow.ts";
import type { Config } from "./config.ts";
import type { Paths } from "./paths.ts";
import { pauseOf, readPauses } from "./pauses.ts";
import { dayFolder, keptBudget, spentIn, taskFolder } from "./spending.ts";

type Limited = { config: Config; paths: Paths };

/** Sums of decimals leave dust, and a host that was given the rest of a budget stops at exactly that. */
const DUST = 1e-9;

/** Why no run of this agent may start now, whatever its task. */
export function holdOnAgent(agent: string, settings: Limited): Hold | undefined {
  // A workflow's command uses no model.
  return pauseHold(agent, settings.paths) ?? (agent === WORKFLOW ? undefined : dayHold(settings));
}

export function pauseHold(agent: string, paths: Paths): Hold | undefined {
  const pauses = readPauses(paths);
  if (!pauseOf(agent, pauses)) return undefined;
  const [who, words] = pauses.has(ALL) ? ["all work", "resume"] : [agent, `resume ${agent}`];
  return { reason: "paused", detail: `${who} is paused until the person runs \`agentbridge ${words}\`` };
}

export function hasDayBudget({ budget }: Config): boolean {
  return budget.dailyTokens !== undefined || budget.dailyCostUsd !== undefined;
}

export function usedToday(paths: Paths): Usage {
  return spentIn(dayFolder(Date.now(), paths)).usage;
}

export function dayHold({ config, paths }: Limited): Hold | undefined {
  if (!hasDayBudget(config)) return undefined;
  const budget = { tokens: config.budget.dailyTokens, costUsd: config.budget.dailyCostUsd };
  const limit = limitReached(budget, { usage: usedToday(paths), seconds: 0 });
  if (!limit) return undefined;
  const setting = limit.of === "tokens" ? "budget.dailyTokens" : "budget.dailyCostUsd";
  const detail = `today's budget of ${limit.amount} is used up (to go on sooner, raise ${setting} in config.json)`;
  return { reason: "daily_budget", detail };
}

export function taskHold(task: Task, paths: Paths): Hold | undefined {
  const { budget, spent } = allowanceOf(task, paths) ?? {};
  const limit = budget && spent && limitReached(budget, spent);
  if (!limit) return undefined;
  const way = `to go on, the person can raise it with \`agentbridge edit ${task.id} ${limit.flag} N\``;
  return { reason: "task_budget", detail: `its budget of ${limit.amount} is used up (${way})` };
}

/** The stricter of what the board says and what was kept, since the board may have been rewritten. */
export function allowanceOf(task: Task, paths: Paths): { budget: Budget; spent: Spent } | undefined {
  const [kept, stated] = [keptBudget(task, paths), task.options?.budget];
  if (!kept) return stated && { budget: stated, spent: task.spent ?? { usage: {}, seconds: 0 } };
  const [own, told] = [spentIn(taskFolder(task, paths)), task.spent];
  const fuller = told && tokensOf(told.usage) > tokensOf(own.usage) ? told.usage : own.usage;
  return {
    budget: {
      costUsd: pick(Math.min, kept.costUsd, stated?.costUsd),
      tokens: pick(Math.min, kept.tokens, stated?.tokens),
      seconds: pick(Math.min, kept.seconds, stated?.seconds),
    },
    spent: {
      usage: { ...fuller, costUsd: pick(Math.max, own.usage.costUsd, told?.usage.costUsd) },
      seconds: Math.max(own.seconds, told?.seconds ?? 0),
    },
  };
}

function pick(choose: (...amounts: number[]) => number, ...amounts: (number | undefined)[]): number | undefined {
  const known = amounts.filter((amount) => amount !== undefined);
  return known.length > 0 ? choose(...known) : undefined;
}

export interface Limit {
  of: keyof Budget;
  /** With its unit. */
  amount: string;
  flag: string;
}

/** The part of a budget that is used up, if one is. A cost that is not known uses up nothing that could be shown. */
export function limitReached({ costUsd, tokens, seconds }: Budget, { usage, ...spent }: Spent): Limit | undefined {
  if (costUsd !== undefined && (usage.costUsd ?? 0) >= costUsd - DUST)
    return { of: "costUsd", amount: `$${+costUsd.toFixed(6)}`, flag: "--max-cost" };
  if (tokens !== undefined && tokensOf(usage) >= tokens)
    return { of: "tokens", amount: `${tokens} tokens`, flag: "--max-tokens" };
  if (seconds !== undefined && spent.seconds >= seconds)
    return { of: "seconds", amount: `${seconds} s`, flag: "--max-time" };
  return undefined;
}
