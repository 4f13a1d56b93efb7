import { badInput } from "../base/input.ts";
import { trustReply } from "../features/trust/replies.ts";
import { approveSettings, listApprovable, revokeSettings } from "../features/trust/trust.ts";
import type { Call } from "./command.ts";

export function runTrust({ args: [action = "list", ...rest], answer }: Call<object>) {
  const paths = rest.flat().filter((word) => word !== undefined);
  if (action === "approve") return answer(async (context) => trustReply(await approveSettings(context, paths)));
  if (paths.length > 0) throw badInput(`trust ${action} takes no paths.`, `Run \`agentbridge trust ${action}\`.`);
  return answer(async (context) => trustReply(await (action === "revoke" ? revokeSettings : listApprovable)(context)));
}
