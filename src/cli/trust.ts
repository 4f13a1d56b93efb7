import { badInput } from "../board/input.ts";
import { approveSettings, listApprovable, revokeSettings } from "../operations/trust.ts";
import { trustReply } from "../present/trust.ts";
import type { Call } from "./command.ts";

export function runTrust({ args: [action = "list", ...rest], answer }: Call<object>) {
  const paths = rest.flat().filter((word) => word !== undefined);
  if (action === "approve") return answer(async (bridge) => trustReply(await approveSettings(bridge, paths)));
  if (paths.length > 0) throw badInput(`trust ${action} takes no paths.`, `Run \`agentbridge trust ${action}\`.`);
  return answer(async (bridge) => trustReply(await (action === "revoke" ? revokeSettings : listApprovable)(bridge)));
}
