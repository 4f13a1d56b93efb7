import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS, momentsOf, serverOf, settingsFile, skill } from "../entries.ts";
import type { Moment } from "../host.ts";
import type { Kit, Place, Wiring } from "../wiring.ts";
import { EVENTS } from "./host.ts";

export const hermesWiring: Wiring = {
  title: "Hermes",
  moments: momentsOf(EVENTS),
  edits(kit) {
    if (kit.project) return [];
    const config = settingsFile(join(folderOf(kit), "config.yaml"), "yaml");
    return [
      ...config.hooks(["hooks"], EVENTS, (moment) => ({
        command: commandOf(kit, moment),
        timeout: HOOK_TIMEOUT_SECONDS,
      })),
      config.value("mcp", ["mcp_servers", "agentbridge"], serverOf("hermes", kit)),
      skill(kit, folderOf(kit)),
    ];
  },
  afterwards: "Start Hermes in a terminal and approve each hook when it asks. Until then it skips them.",
};

/** It splits the line itself, and on Windows knows only quotes around a whole word. */
function commandOf(kit: Kit, moment: Moment): string {
  const { line, command, args } = kit.hook(moment);
  return kit.platform === "win32" ? [command, ...args].map((word) => word.replace(/.*\s.*/, '"$&"')).join(" ") : line;
}

function folderOf({ env, home, platform }: Place): string {
  if (env.HERMES_HOME) return env.HERMES_HOME;
  return platform === "win32"
    ? join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "hermes")
    : join(home, ".hermes");
}
