import type { Launcher } from "../launch/launcher.ts";

/** It is run over ACP, as its one-shot mode can neither ask nor continue a session. Nothing keeps it from a repository's hooks. */
export const cline: Launcher = {
  title: "Cline",
  program: "cline",
  lacks: {
    images:
      "Cline drops the images that it is sent headless. Put one in the working folder, and name it in the prompt.",
    fork: "Cline cannot copy a session. Leave out --fork.",
    "max-cost": "Cline reports a cost only with some providers. Use --max-tokens or --max-time.",
    harness: "Cline takes its server from its own settings. Run `cline auth --baseurl`, or use pi as the harness.",
  },
  efforts: ["none", "low", "medium", "high", "xhigh"],
  measures: true,
  confinesChecks: true,
  objection: ({ session, isEphemeral }) =>
    session && isEphemeral
      ? "Cline records every session that it continues. Leave out --ephemeral or --session."
      : undefined,
  launch: async (request, context) => (await import("./run.ts")).run(request, context),
};
