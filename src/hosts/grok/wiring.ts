import { join } from "node:path";
import { commandGroup, instructions, momentsOf, settingsFile, skill } from "../common/entries.ts";
import type { Wiring } from "../common/wiring.ts";
import { EVENTS } from "./host.ts";

export const grokWiring: Wiring = {
  title: "Grok",
  moments: momentsOf(EVENTS),
  edits(input) {
    const { project, allow } = input;
    const folder = project ? join(project, ".grok") : input.env.GROK_HOME || join(input.home, ".grok");
    const config = settingsFile(join(folder, "config.toml"), "toml");
    const rules = [
      ...allow.commands.map((command) => `Bash(${command}:*)`),
      ...allow.tools.map((tool) => `MCPTool(agentbridge__${tool})`),
    ];
    return [
      ...settingsFile(join(folder, "hooks", "agentbridge.json")).hooks(["hooks"], EVENTS, (moment) =>
        commandGroup(input, moment),
      ),
      config.value("mcp", ["mcp_servers", "agentbridge"], input.server),
      ...config.items("allow", ["permission", "allow"], rules),
      instructions(join(folder, "rules", "agentbridge.md"), input),
      skill(input, folder),
    ];
  },
};
