import { join } from "node:path";
import { commandGroup, instructions, momentsOf, settingsFile, skill } from "../entries.ts";
import type { Wiring } from "../wiring.ts";
import { EVENTS } from "./host.ts";

export const grokWiring: Wiring = {
  title: "Grok",
  moments: momentsOf(EVENTS),
  edits(kit) {
    const { project, allow } = kit;
    const folder = project ? join(project, ".grok") : kit.env.GROK_HOME || join(kit.home, ".grok");
    const config = settingsFile(join(folder, "config.toml"), "toml");
    const rules = [
      ...allow.commands.map((command) => `Bash(${command}:*)`),
      ...allow.tools.map((tool) => `MCPTool(agentbridge__${tool})`),
    ];
    return [
      ...settingsFile(join(folder, "hooks", "agentbridge.json")).hooks(["hooks"], EVENTS, (moment) =>
        commandGroup(kit, moment),
      ),
      config.value("mcp", ["mcp_servers", "agentbridge"], kit.server),
      ...config.items("allow", ["permission", "allow"], rules),
      instructions(join(folder, "rules", "agentbridge.md"), kit),
      skill(kit, folder),
    ];
  },
};
