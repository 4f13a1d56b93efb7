import { join } from "node:path";
import { settingsFile, skill } from "./entries.ts";
import { type Host, MOMENTS } from "./host.ts";
import { pluginDialect, pluginEdits, pluginOneOff } from "./plugin.ts";

/** Our extension sets it, since pi does not. */
const PID_VARIABLE = "AGENTBRIDGE_PI_PID";

export const pi: Host = {
  name: "pi",
  marks: (env) => Boolean(env.PI_CODING_AGENT),
  sessionVariable: "PI_SESSION_ID",
  pidVariable: PID_VARIABLE,
  sessionMarkers: ["PI_CODING_AGENT", "PI_SESSION_FILE"],
  client: /^pi$/,
  settings: { folder: ".pi", variable: "PI_CODING_AGENT_DIR" },
  profiles: { variable: "PI_CODING_AGENT_DIR", login: [] },
  hook: pluginDialect,
  oneOff: pluginOneOff,
  waker: { kind: "bell", title: "extension" },
  wiring: {
    title: "pi",
    programs: ["pi"],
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
  },
};
