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

/** The fallbacks that they name after this agent. For an agent that they do not name, that is all of them. */
export function ownFallbacks({ routes = [] }: RunOptions, agent: string): Route[] {
  const place = routes.findIndex((route) => route.agent === agent);
  return routes.slice(Math.max(0, place) + 1);
}

export function optionsOf({ job, options }: { job?: RunOptions } & Pick<Run, "options">): RunOptions {
  return job ?? options ?? {};
}
