import { join } from "node:path";
import {
  appData,
  commandGroup,
  instructions,
  momentsOf,
  serverOf,
  settingsFile,
  skill,
  TOOLS_ONLY,
  xdgConfig,
} from "../common/entries.ts";
import type { Place, Wiring } from "../common/wiring.ts";
import { EVENTS } from "./host.ts";

export const devinWiring: Wiring = {
  title: "Devin",
  folders: (place) => [folderOf(place)],
  moments: momentsOf(EVENTS),
  edits(input) {
    const { project } = input;
    const folder = project ? join(project, ".devin") : folderOf(input);
    const config = settingsFile(join(folder, "config.json"));
    const tools = input.allow.tools.map((tool) => `mcp__agentbridge__${tool}`);
    return [
      ...config.hooks(["hooks"], EVENTS, (moment) => commandGroup(input, moment)),
      settingsFile(join(folder, "mcp_config.json")).value(
        "mcp",
        ["mcpServers", "agentbridge"],
        serverOf("devin", input),
      ),
      ...config.items("allow", ["permissions", "allow"], tools),
      // Other hosts read a project's AGENTS.md too.
      instructions(join(project ?? folder, "AGENTS.md"), input, project ? undefined : TOOLS_ONLY),
      skill(input, folder),
    ];
  },
};

function folderOf(place: Place): string {
  return join(place.platform === "win32" ? appData(place) : xdgConfig(place), "devin");
}
