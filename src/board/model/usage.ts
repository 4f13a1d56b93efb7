/** A figure that the agent does not report is absent, never zero. */
export interface Usage {
  /** Cached ones included. */
  inputTokens?: number;
  /** Reasoning included. */
  outputTokens?: number;
  cachedTokens?: number;
  costUsd?: number;
  /** Nobody knows the cost of some of the work that this sums up, so `costUsd` is only the least that it can be. */
  hasUnknownCost?: true;
}

export const USAGE_FIELDS = ["inputTokens", "outputTokens", "cachedTokens", "costUsd"] as const;
export type Figure = (typeof USAGE_FIELDS)[number];

export function sumUsage(...parts: (Usage | undefined)[]): Usage {
  const sum: Usage = {};
  for (const part of parts) {
    for (const field of USAGE_FIELDS) {
      const amount = part?.[field];
      if (Number.isFinite(amount)) sum[field] = (sum[field] ?? 0) + Number(amount);
    }
    if (part?.hasUnknownCost) sum.hasUnknownCost = true;
  }
  return sum;
}

/** What an agent that was launched has reported, fit to be added to other work. */
export function asPart(usage: Usage): Usage {
  return usage.costUsd === undefined ? { ...usage, hasUnknownCost: true } : usage;
}

/** Undefined if none of it is known. "At least nothing" would pass an unknown cost off as zero. */
export function costText({ costUsd, hasUnknownCost }: Usage, digits = 4): string | undefined {
  if (costUsd === undefined || (costUsd === 0 && hasUnknownCost)) return undefined;
  return `${hasUnknownCost ? "at least " : ""}$${costUsd.toFixed(digits)}`;
}

export function tokensOf({ inputTokens = 0, outputTokens = 0 }: Usage): number {
  return inputTokens + outputTokens;
}
