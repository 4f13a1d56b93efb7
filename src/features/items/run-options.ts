import { WEEK_SECONDS } from "../../base/time.ts";
import { optionsIn, type RunOptions } from "../../board/model/run-options.ts";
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
  return {
    effort: request.effort?.toLowerCase(),
    isOffline: request.offline || undefined,
    wantsWorktree: request.worktree || undefined,
    budget: {
      costUsd: amount(request.maxCost, "--max-cost", 1e6),
      tokens: amount(request.maxTokens, "--max-tokens", 1e12),
      seconds: amount(request.maxTimeSeconds, "--max-time", WEEK_SECONDS),
    },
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
