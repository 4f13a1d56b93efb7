/** A figure that the agent does not report is absent, never zero. */
export interface Usage {
  /** Cached ones included. */
  inputTokens?: number;
  /** Reasoning included. */
  outputTokens?: number;
  cachedTokens?: number;
  costUsd?: number;
}

export const USAGE_FIELDS = ["inputTokens", "outputTokens", "cachedTokens", "costUsd"] as const;

export function sumUsage(...parts: (Usage | undefined)[]): Usage {
  const sum: Usage = {};
  for (const part of parts) {
    for (const field of USAGE_FIELDS) {
      const amount = part?.[field];
      if (Number.isFinite(amount)) sum[field] = (sum[field] ?? 0) + Number(amount);
    }
  }
  return sum;
}

export function tokensOf({ inputTokens = 0, outputTokens = 0 }: Usage): number {
  return inputTokens + outputTokens;
}
