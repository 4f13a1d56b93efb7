import { quotas } from "../operations/quota.ts";
import { quotaReply } from "../present/quota.ts";
import type { Call } from "./command.ts";
import { Interruption } from "./interruption.ts";

export async function runQuota({ args: [agent], options, answer }: Call<{ account?: string }>): Promise<void> {
  const interruption = new Interruption();
  await answer(async (bridge) =>
    quotaReply(await quotas(bridge, { ...options, agent }, interruption.listen())),
  ).finally(() => interruption.passOn());
}
