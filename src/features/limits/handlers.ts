import type { Context } from "../../context/context.ts";
import { Interruption } from "../../system/interruption.ts";
import type { Call, Terminal } from "../../verbs/verb.ts";
import type { QuotaRequest } from "./quota.ts";
import { quotas } from "./quota.ts";
import { quotaReply } from "./quota-replies.ts";

export async function readQuota(
  context: Context,
  request: QuotaRequest & { refresh?: boolean },
  { face, signal }: Call,
) {
  // The dashboard asks often, and each reading starts the host.
  return quotaReply(await quotas(context, { ...request, isStored: face === "http" && !request.refresh }, signal));
}

export async function readQuotaHere(request: QuotaRequest, { answer }: Terminal): Promise<void> {
  const interruption = new Interruption();
  await answer(async (context) => quotaReply(await quotas(context, request, interruption.listen()))).finally(() =>
    interruption.passOn(),
  );
}
