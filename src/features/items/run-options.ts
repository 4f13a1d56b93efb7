import { existsSync } from "node:fs";
import { WEEK_SECONDS } from "../../base/time.ts";
import type { Route } from "../../board/model/run.ts";
import { optionsIn, ownFallbacks, type RunOptions, routeFor } from "../../board/model/run-options.ts";
import type { Task } from "../../board/model/task.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import { amount } from "./option-values.ts";

/** What a caller may choose for the runs of a task, be it sent or asked. */
export interface OptionsRequest {
  model?: string;
  effort?: string;
  account?: string;
  worktree?: boolean;
  offline?: boolean;
  /** Each is `name[:model]`. */
  fallback?: string[];
  fallbackOn?: string[];
  maxCost?: number;
  maxTokens?: number;
  maxTimeSeconds?: number;
}

export function hasOptions(request: OptionsRequest): boolean {
  const { model, account, fallback, fallbackOn } = request;
  const isForAgent = model !== undefined || account !== undefined || Boolean(fallback?.length || fallbackOn?.length);
  return isForAgent || optionsIn(optionsFrom(request)) !== undefined;
}

/** All of them that hold for whichever agent has the task. `routes.ts` reads the rest. */
export function optionsFrom(request: OptionsRequest): Omit<RunOptions, "routes" | "fallbackOn"> {
  const budget = {
    costUsd: amount(request.maxCost, "--max-cost", 1e6),
    tokens: amount(request.maxTokens, "--max-tokens", 1e12),
    seconds: amount(request.maxTimeSeconds, "--max-time", WEEK_SECONDS),
  };
  return {
    effort: request.effort?.toLowerCase(),
    isOffline: request.offline || undefined,
    wantsWorktree: request.worktree || undefined,
    budget: Object.values(budget).some(Boolean) ? budget : undefined,
  };
}

/** The reverse, for asking again with the same options. */
export function requestFor({ effort, isOffline, wantsWorktree, budget }: RunOptions): OptionsRequest {
  return {
    effort,
    offline: isOffline,
    worktree: wantsWorktree,
    maxCost: budget?.costUsd,
    maxTokens: budget?.tokens,
    maxTimeSeconds: budget?.seconds,
  };
}

/** Those that hold for a task's assignee, under the names that they are given by. */
export function chosenFor({ options, to }: Task): OptionsRequest {
  if (!options) return {};
  const { model, account } = routeFor(options, to ?? "");
  const fallback = ownFallbacks(options, to ?? "").map(routeText);
  const fallbacks = fallback.length > 0 && { fallback, fallbackOn: options.fallbackOn };
  const all = Object.entries({ model, account, ...requestFor(options), ...fallbacks });
  return Object.fromEntries(all.filter(([, value]) => value !== undefined));
}

export function routeText({ agent, model }: Route): string {
  return model ? `${agent}:${model}` : agent;
}

/** It is held until somebody mends its files, and their folder has been removed. */
export function lacksWorktree(task: Task): boolean {
  const reason = task.landing?.hold?.reason;
  return (reason === "check" || reason === "conflict") && task.runWorktree !== undefined && !worktreeOf(task);
}

/** One that held nothing new has been removed. */
export function worktreeOf({ runWorktree }: Task): string | undefined {
  return runWorktree && (isFar(runWorktree) || existsSync(runWorktree)) ? runWorktree : undefined;
}
