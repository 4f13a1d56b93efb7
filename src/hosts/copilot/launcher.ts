import { isUuid } from "../common/host.ts";
import type { Launcher } from "../launch/launcher.ts";

/** It is run as the server that its SDK talks to. With `-p` it could not ask, and over ACP it takes no message. */
export const copilot: Launcher = {
  title: "Copilot CLI",
  program: "copilot",
  lacks: { "max-cost": "Copilot CLI does not report a cost for every provider. Use --max-tokens or --max-time." },
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],
  measures: true,
  compacts: true,
  leavesOut: true,
  confinesChecks: true,
  isSession: isUuid,
  objection: ({ session, isEphemeral }) =>
    session && isEphemeral && !session.isFork
      ? "Copilot CLI saves every turn of a session that it continues. Add --fork."
      : undefined,
  launch: async (request, context) => (await import("./conversation.ts")).converse(request, context),
};
