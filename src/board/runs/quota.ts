import { HOUR, isAhead, timeOf } from "../../base/time.ts";
import type { Board } from "../model/board.ts";
import { hasReset, type QuotaReading } from "../model/meters.ts";

/** The account may be in use elsewhere. An older reading can still show that little is left, but not that much is. */
const TRUSTED_FOR = HOUR;

/** With less left, a quota is shown as low. */
export const LOW_PERCENT = 20;

export interface Quota {
  readings: QuotaReading[];
  /** Of the tightest window. Undefined if none is known. */
  remainingPercent?: number;
  resetsAt?: string;
  /** More may have been used since. */
  isStale: boolean;
}

/** For one who has waited since `waitedSince`, a window that has reset meanwhile is full again, as its host had said. */
export function quotaOf(
  board: Board,
  agent: string,
  account: string | undefined,
  now: number,
  waitedSince = now,
): Quota {
  const readings = (board.agents.get(agent)?.quota ?? []).filter((one) => one.account === account);
  const standing = readings.filter((one) => !hasReset(one, now));
  const [tightest] = standing.toSorted((a, b) => b.usedPercent - a.usedPercent);
  const isRefilled = readings.some((one) => hasReset(one, now) && !hasReset(one, waitedSince));
  const isOld = standing.length < readings.length || standing.every(({ at }) => now - Date.parse(at) > TRUSTED_FOR);
  const used = tightest?.usedPercent ?? (isRefilled ? 0 : undefined);
  const remainingPercent = used === undefined ? undefined : +Math.max(0, 100 - used).toFixed(1);
  return { readings, remainingPercent, resetsAt: tightest?.resetsAt, isStale: isOld && !isRefilled };
}

/** Why this much cannot be counted on, and from when it may be. Undefined if it can. */
export function shortfallOf(
  quota: Quota,
  wantedPercent: number,
  now: number,
): { reason: string; until?: number } | undefined {
  const { readings, remainingPercent, isStale } = quota;
  const low = readings.filter((one) => !hasReset(one, now) && 100 - one.usedPercent < wantedPercent);
  if (low.length > 0) {
    const until = Math.max(...low.map(({ resetsAt }) => Date.parse(resetsAt ?? "")));
    return { reason: `${remainingPercent}% of its quota is left`, until: until || undefined };
  }
  if (remainingPercent === undefined) return { reason: "its quota is not known" };
  return isStale ? { reason: "the last reading of its quota is too old to count" } : undefined;
}

/** When an agent's cooldown ends, if it is in one. One from before the clock went back would last far too long. */
export function cooldownOf(board: Board, name: string, now: number): string | undefined {
  const { coolUntil, cooledAt } = board.agents.get(name) ?? {};
  return timeOf(coolUntil) > now && !isAhead(timeOf(cooledAt), now) ? coolUntil : undefined;
}
