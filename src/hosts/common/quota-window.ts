import type { QuotaWindow } from "../../board/model/meters.ts";

/** One limit as hosts give it, with its reset in Unix seconds. There is none without a figure. */
export function quotaWindow(name: string, usedPercent: unknown, resetSeconds: unknown): QuotaWindow[] {
  if (typeof usedPercent !== "number" || !(usedPercent >= 0)) return [];
  const reset = new Date(typeof resetSeconds === "number" ? resetSeconds * 1000 : Number.NaN);
  const resetsAt = reset.getTime() > 0 ? reset.toISOString() : undefined;
  return [{ name: name.slice(0, 60), usedPercent: +usedPercent.toFixed(1), resetsAt }];
}
