// What the sender of a task chooses for its runs. It lies in the data folder, so it is a request, and grants nothing.

import {
  listOf,
  maybe,
  maybeAmount,
  maybeFlag,
  maybeText,
  oneOf,
  type Shape,
  shaped,
  text,
} from "../../base/shapes.ts";
import { type Budget, type Route, RUN_ERROR_CODES, type Run, type RunErrorCode } from "./run.ts";

/** The level is not among them, as a task has one whether or not it is run. */
export interface RunOptions {
  /** The agent that they were chosen for, then its fallbacks. A model or an account counts for its own route alone. */
  routes?: Route[];
  fallbackOn?: RunErrorCode[];
  effort?: string;
  isOffline?: boolean;
  wantsWorktree?: boolean;
  budget?: Budget;
}

export const ROUTE: Shape<Route> = {
  agent: text,
  model: maybeText,
  account: maybeText,
  minRemainingPercent: maybeAmount,
};

/** The journal, a recovered board and an export are all read through this. */
export const RUN_OPTIONS: Shape<RunOptions> = {
  routes: maybe(listOf(shaped<Route>(ROUTE), 1)),
  fallbackOn: maybe(listOf(oneOf(RUN_ERROR_CODES))),
  effort: maybeText,
  isOffline: maybeFlag,
  wantsWorktree: maybeFlag,
  budget: maybe(shaped<Budget>({ costUsd: maybeAmount, tokens: maybeAmount, seconds: maybeAmount })),
};

export const USUAL_FALLBACK_ON: RunErrorCode[] = ["RATE_LIMITED"];

/** The options that are set in a job or a request. Undefined if they say nothing but who is to do it. */
export function optionsIn(source: RunOptions): RunOptions | undefined {
  const names = Object.keys(RUN_OPTIONS) as (keyof RunOptions)[];
  const options: RunOptions = Object.fromEntries(
    names.map((name) => [name, source[name]]).filter(([, value]) => isSet(value)),
  );
  const { routes = [], fallbackOn = USUAL_FALLBACK_ON } = options;
  const hasFallback = routes.length > 1 || fallbackOn.join() !== USUAL_FALLBACK_ON.join();
  return hasFallback || needsRun(options, routes[0]?.agent ?? "") ? options : undefined;
}

function isSet(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).some(isSet) : Boolean(value);
}

/** Whether they ask something of this agent that an open session could not be held to. */
export function needsRun(options: RunOptions | undefined, agent: string): boolean {
  if (!options) return false;
  const { routes: _, fallbackOn: __, ...others } = options;
  const { model, account } = routeFor(options, agent);
  return isSet([model, account, others]);
}

/** An agent that the options do not name has its own usual model and account. */
export function routeFor(options: RunOptions | undefined, agent: string): Route {
  return options?.routes?.find((route) => route.agent === agent) ?? { agent };
}

export function optionsOf({ job, options }: { job?: RunOptions } & Pick<Run, "options">): RunOptions {
  return job ?? options ?? {};
}

/**
 * The options of a run that HTTP, the library and a workflow's step all take. Each brings its own check for a kind of
 * value, since they differ in their limits and in which build of zod they load.
 */
export function commonRunOptions<Text, Flag, List, Amount>(kinds: {
  text: Text;
  flag: Flag;
  list: List;
  amount: Amount;
}) {
  const { text, flag, list, amount } = kinds;
  return {
    ...{ model: text, effort: text, systemPrompt: text, harness: text, attach: list, toolsets: list },
    ...{ offline: flag, fork: flag, ephemeral: flag, worktree: flag },
    ...{ timeoutSeconds: amount, maxCost: amount, maxTokens: amount, maxTimeSeconds: amount },
    ...{ account: text, minRemainingPercent: amount, waitForQuota: flag, maxQuotaWaitSeconds: amount },
  };
}
