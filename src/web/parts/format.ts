import { HOUR, MINUTE, SECOND } from "../../base/time.ts";
import type { Shape } from "../../results/named.ts";

/** Stands for a figure that was not reported, which is not the same as zero. */
export const NONE = "–";

type Amount = number | null | undefined;

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function compact(amount: Amount): string {
  return amount == null ? NONE : COMPACT.format(amount);
}

export function whole(amount: Amount): string {
  return amount == null ? NONE : amount.toLocaleString("en");
}

export function dollars(amount: Amount): string {
  return typeof amount === "number" ? `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}` : NONE;
}

interface Cost {
  costUsd: Amount;
  isCostPartial?: boolean;
}

/** "At least nothing" would pass an unknown cost off as zero. */
export function knownCost({ costUsd, isCostPartial }: Cost): number | null {
  return costUsd === 0 && isCostPartial ? null : (costUsd ?? null);
}

export function costOf(cost: Cost): string {
  const known = knownCost(cost);
  return known === null ? NONE : `${cost.isCostPartial ? "at least " : ""}${dollars(known)}`;
}

export function percent(amount: Amount): string {
  return amount == null ? NONE : `${Math.round(amount)}%`;
}

export function elapsed(ms: Amount): string {
  if (ms == null) return NONE;
  if (ms < 10 * SECOND) return `${Number((ms / SECOND).toFixed(1))}s`;
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)}s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m ${Math.floor((ms % MINUTE) / SECOND)}s`;
  return `${Math.floor(ms / HOUR)}h ${Math.floor((ms % HOUR) / MINUTE)}m`;
}

export function tokensOf({ inputTokens, outputTokens }: Shape<"RunSummary">["usage"]): number | null {
  return inputTokens === null && outputTokens === null ? null : (inputTokens ?? 0) + (outputTokens ?? 0);
}

/** A run that waits is not simply running. */
export function stateOfRun({ status, suspended, asking }: Shape<"RunSummary">): string {
  return suspended ? "suspended" : asking ? "asking" : status;
}

/** `input_required` as `Input required`. */
export function labelOf(name: string): string {
  return `${name}`.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}

const HUES = new Map(Object.entries({ claude: 22, codex: 165, gemini: 215, human: 255, opencode: 320, pi: 45 }));

/** The same for a name everywhere, so that an avatar and a chart agree. */
export function hueOf(name: string): number {
  return HUES.get(name) ?? [...name].reduce((hash, letter) => (hash * 47 + letter.charCodeAt(0)) % 360, 7);
}

/** Only an asked run has a subject of its own. */
export function titleOfRun({ subject, taskSubject, taskIds }: Shape<"RunSummary">): string {
  const ids = taskIds.join(", ");
  return subject ?? (taskSubject ? `#${ids} ${taskSubject}` : `Woken for task ${ids}`);
}
