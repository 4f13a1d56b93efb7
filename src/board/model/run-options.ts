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
