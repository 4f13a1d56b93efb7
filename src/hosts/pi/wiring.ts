import { join } from "node:path";
import { settingsFile, skill } from "../common/entries.ts";
import { MOMENTS } from "../common/host.ts";
import { pluginEdits } from "../common/plugin.ts";
import type { Wiring } from "../common/wiring.ts";
import { PID_VARIABLE } from "./host.ts";

export const piWiring: Wiring = {
  title: "pi",
  testedWith: "1.10.0",
  moments: [...MOMENTS],
  // It asks no permission and has no sandbox.
  edits(input) {
    const { project, env, home } = input;
    const folder = project ? join(project, ".pi") : env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent");
    // Otherwise the model is not offered the tools.
    const server = { ...input.server, exposure: "direct" };
    return [
      ...pluginEdits(input, join(folder, "extensions"), "pi.mjs", { pidVariable: PID_VARIABLE }),
      settingsFile(join(folder, "mcp.json")).value("mcp", ["mcpServers", "agentbridge"], server),
      skill(input, folder),
    ];
  },
  probe: ["-p", "--no-session", "--no-tools"],
};
