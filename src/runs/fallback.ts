// What follows when an agent cannot go on: a pause for it, and another agent for its work.

import { SYSTEM } from "../base/names.ts";
import { DAY, isoTime, MINUTE } from "../base/time.ts";
import type { Route, RunError, RunErrorCode } from "../board/model/run.ts";
import { ownFallbacks, type RunOptions, routeFor, USUAL_FALLBACK_ON } from "../board/model/run-options.ts";
import type { Task } from "../board/model/task.ts";
import { USUAL_ACCOUNT } from "../settings/accounts.ts";
import type { Config } from "../settings/config.ts";

/** No provider's window is longer, so a later time is a mistake. */
const LONGEST = 7 * DAY;

/** Until when an agent is left alone after this error, if at all: the usual pause, or longer if its host says so. */
export function cooldownAfter(
  agent: string,
  error: RunError | undefined,
  now: number,
  config: Config,
): string | undefined {
  if (error?.code !== "RATE_LIMITED") return undefined;
  const { cooldownMinutes } = config.wake;
  // Its tasks go to a fallback only while it cools down.
  const least = fallbacksOf(agent, undefined, config).length > 0 ? MINUTE : 0;
  const told = cooldownMinutes > 0 ? Math.min(error.retryAfterMs ?? 0, LONGEST) : 0;
  return isoTime(now + Math.max(cooldownMinutes * MINUTE, least, told));
}

export function fallsBackOn(code: RunErrorCode, options: RunOptions | undefined): boolean {
  return (options?.fallbackOn ?? USUAL_FALLBACK_ON).includes(code);
}

/**
 * Who takes over from `agent`, in order. A task's own list counts in the place of the settings. Otherwise they are the
 * configured ones of that agent, and of those that had the work `before` it.
 */
export function fallbacksOf(
  agent: string,
  options: RunOptions | undefined,
  config: Config,
  before: string[] = [],
): Route[] {
  if (options?.routes && options.routes.length > 1) return ownFallbacks(options, agent);
  const names = [agent, ...before].flatMap((name) => config.agents.get(name)?.fallback ?? []);
  return [...new Set(names.map((name) => name.trim().toLowerCase()))].map((name) => routeFor(options, name));
}

/** The same for a task on the board, after this error. */
export function fallbacksFor({ to, thread, options }: Task, code: RunErrorCode, config: Config): string[] {
  if (!fallsBackOn(code, options)) return [];
  const before = thread?.flatMap(({ kind, by, left }) => (kind === "handoff" && by === SYSTEM ? (left ?? []) : []));
  return fallbacksOf(to ?? "", options, config, before).map(({ agent }) => agent);
}

/** The limit of another account says nothing of the one that is in use, and the other way round. */
export function isOtherAccount({ agent, account }: Route, { agents }: Config): boolean {
  return account !== undefined && account !== (agents.get(agent)?.account?.toLowerCase() ?? USUAL_ACCOUNT);
}
