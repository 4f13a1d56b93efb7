import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS, instructions, momentsOf, serverOf, settingsFile, skill } from "../common/entries.ts";
import type { Wiring } from "../common/wiring.ts";
import { EVENTS } from "./host.ts";

export const agyWiring: Wiring = {
  title: "Antigravity CLI",
  moments: momentsOf(EVENTS),
  edits(input) {
    const { project, home } = input;
    const folder = project ? join(project, ".agents") : join(home, ".gemini", "config");
    const settings = settingsFile(join(home, ".gemini", "antigravity-cli", "settings.json"));
    const tools = input.allow.tools.map((tool) => `mcp(agentbridge/${tool})`);
    return [
      ...settingsFile(join(folder, "hooks.json")).hooks(["agentbridge"], EVENTS, (moment) => ({
        type: "command",
        command: input.hook(moment).line,
        timeout: HOOK_TIMEOUT_SECONDS,
      })),
      settingsFile(join(folder, "mcp_config.json")).value("mcp", ["mcpServers", "agentbridge"], serverOf("agy", input)),
      ...settings.items("allow", ["permissions", "allow"], project ? [] : tools),
      // Gemini CLI reads the same file, so the text names no host.
      instructions(join(project ?? join(home, ".gemini"), "GEMINI.md"), input),
      skill(input, folder),
    ];
  },
  probe: ["-p", "{{prompt}}"],
};
