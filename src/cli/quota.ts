import { quotas } from "../features/limits/quota.ts";
import { quotaReply } from "../features/limits/quota-replies.ts";
import type { Call } from "./command.ts";
import { Interruption } from "./interruption.ts";

export async function runQuota({ args: [agent], options, answer }: Call<{ account?: string }>): Promise<void> {
  const interruption = new Interruption();
  await answer(async (context) =>
    quotaReply(await quotas(context, { ...options, agent }, interruption.listen())),
  ).finally(() => interruption.passOn());
}
