import { SYSTEM } from "../base/names.ts";
import { DAY, isoTime, MINUTE } from "../base/time.ts";
import type { RunError } from "../board/model/run.ts";
import type { Task } from "../board/model/task.ts";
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
  const least = hasFallback(agent, config) ? MINUTE : 0;
  const told = cooldownMinutes > 0 ? Math.min(error.retryAfterMs ?? 0, LONGEST) : 0;
  return isoTime(now + Math.max(cooldownMinutes * MINUTE, least, told));
}

export function hasFallback(agent: string, { agents }: Config): boolean {
  return Boolean(agents.get(agent)?.fallback?.length);
}

/** Those of its assignee and, once it has been passed on at a limit, those of the agents that had it before. */
export function fallbacksFor({ to, thread }: Task, { agents }: Config): string[] {
  const before =
    thread?.flatMap(({ kind, by, left }) => (kind === "handoff" && by === SYSTEM ? (left ?? []) : [])) ?? [];
  const names = [to ?? "", ...before].flatMap((name) => agents.get(name)?.fallback ?? []);
  return [...new Set(names.map((name) => name.trim().toLowerCase()))];
}
