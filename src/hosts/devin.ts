import { join } from "node:path";
import {
  appData,
  commandGroup,
  type Events,
  HOST_VARIABLE,
  instructions,
  momentsOf,
  serverOf,
  settingsFile,
  skill,
  TOOLS_ONLY,
  toolsOnly,
  xdgConfig,
} from "./entries.ts";
import { contextOrBlock, parseHookInput } from "./hook-format.ts";
import type { Host } from "./host.ts";
import type { Place } from "./wiring.ts";

const EVENTS: Events = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PostToolUse: "tool",
  Stop: "stop",
  SessionEnd: "end",
};

export const devin: Host = {
  name: "devin",
  isUnmarked: true,
  isEditor: true,
  oneOff: { flags: ["-p", "--print"] },
  marks: (env) => env[HOST_VARIABLE] === "devin",
  sessionMarkers: [HOST_VARIABLE, "DEVIN_PROJECT_DIR"],
  settings: { folder: ".config/devin" },
  hook: { parse: parseHookInput, reply: toolsOnly(contextOrBlock) },
  wiring: {
    title: "Devin",
    programs: ["devin"],
    folders: (place) => [folderOf(place)],
    moments: momentsOf(EVENTS),
    edits(kit) {
      const { project } = kit;
      const folder = project ? join(project, ".devin") : folderOf(kit);
      const config = settingsFile(join(folder, "config.json"));
      const tools = kit.allow.tools.map((tool) => `mcp__agentbridge__${tool}`);
      return [
        ...config.hooks(["hooks"], EVENTS, (moment) => commandGroup(kit, moment)),
        settingsFile(join(folder, "mcp_config.json")).value(
          "mcp",
          ["mcpServers", "agentbridge"],
          serverOf("devin", kit),
        ),
        ...config.items("allow", ["permissions", "allow"], tools),
        // Other hosts read a project's AGENTS.md too.
        instructions(join(project ?? folder, "AGENTS.md"), kit, project ? undefined : TOOLS_ONLY),
        skill(kit, folder),
      ];
    },
  },
};

function folderOf(place: Place): string {
  return join(place.platform === "win32" ? appData(place) : xdgConfig(place), "devin");
}
