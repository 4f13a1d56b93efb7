import { join } from "node:path";
import { settingsFile, skill } from "../entries.ts";
import { MOMENTS } from "../host.ts";
import { pluginEdits } from "../plugin.ts";
import type { Wiring } from "../wiring.ts";
import { PID_VARIABLE } from "./host.ts";

export const piWiring: Wiring = {
  title: "pi",
  testedWith: "1.10.0",
  moments: [...MOMENTS],
  // It asks no permission and has no sandbox.
  edits(kit) {
    const { project, env, home } = kit;
    const folder = project ? join(project, ".pi") : env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent");
    // Otherwise the model is not offered the tools.
    const server = { ...kit.server, exposure: "direct" };
    return [
      ...pluginEdits(kit, join(folder, "extensions"), "pi.mjs", { pidVariable: PID_VARIABLE }),
      settingsFile(join(folder, "mcp.json")).value("mcp", ["mcpServers", "agentbridge"], server),
      skill(kit, folder),
    ];
  },
  probe: ["-p", "--no-session", "--no-tools"],
};
