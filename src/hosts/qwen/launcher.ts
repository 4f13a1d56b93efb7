import { isUuid } from "../common/host.ts";
import type { Launcher } from "../launch/launcher.ts";

/** It has no `leavesOut`: in a folder that it does not trust, it starts no MCP server at all. */
export const qwen: Launcher = {
  title: "Qwen Code",
  program: "qwen",
  lacks: {
    images: "Qwen Code takes only images in the working folder. Name one in the prompt, as @PATH.",
    "max-cost": "Qwen Code reports no cost. Use --max-tokens or --max-time.",
    harness: "Qwen Code takes its servers from its own settings. Add the endpoint there, or use pi as the harness.",
  },
  efforts: ["low", "medium", "high", "xhigh", "max"],
  measures: true,
  compacts: true,
  confinesChecks: true,
  // It would take anything else for a session's title.
  isSession: isUuid,
  objection: ({ session, isEphemeral }) =>
    session && isEphemeral
      ? "Qwen Code continues only a session that it records. Leave out --ephemeral or --session."
      : undefined,
  launch: async (request, context) => (await import("./run.ts")).run(request, context),
};
