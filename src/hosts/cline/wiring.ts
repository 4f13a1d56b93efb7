import { join } from "node:path";
import { settingsFile, skill } from "../common/entries.ts";
import { MOMENTS } from "../common/host.ts";
import { pluginEdits } from "../common/plugin.ts";
import type { Wiring } from "../common/wiring.ts";
import { foldersOf } from "./folders.ts";

export const clineWiring: Wiring = {
  title: "Cline",
  testedWith: "3.0.76",
  // Its editor extension puts nothing on PATH.
  folders: ({ home, env }) => [foldersOf(home, env).own],
  moments: [...MOMENTS],
  // A plugin, since its hook files cannot start a turn, and their refusal of an edit would end the turn.
  edits(input) {
    const { own, servers } = foldersOf(input.home, input.env);
    const folder = input.project ? join(input.project, ".cline") : own;
    return [
      ...pluginEdits(input, join(folder, "plugins"), "cline.mjs", { tools: input.allow.tools }),
      // It has no file for a project's servers.
      ...(input.project ? [] : [settingsFile(servers).value("mcp", ["mcpServers", "agentbridge"], input.server)]),
      skill(input, folder),
    ];
  },
  afterwards: "Restart the sessions that are open.",
  probe: ["--auto-approve", "false", "{{prompt}}"],
};
