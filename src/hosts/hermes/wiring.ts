import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS, momentsOf, serverOf, settingsFile, skill } from "../common/entries.ts";
import type { Moment } from "../common/host.ts";
import type { Place, SetupInput, Wiring } from "../common/wiring.ts";
import { EVENTS } from "./host.ts";

export const hermesWiring: Wiring = {
  title: "Hermes",
  moments: momentsOf(EVENTS),
  edits(input) {
    if (input.project) return [];
    const config = settingsFile(join(folderOf(input), "config.yaml"), "yaml");
    return [
      ...config.hooks(["hooks"], EVENTS, (moment) => ({
        command: commandOf(input, moment),
        timeout: HOOK_TIMEOUT_SECONDS,
      })),
      config.value("mcp", ["mcp_servers", "agentbridge"], serverOf("hermes", input)),
      skill(input, folderOf(input)),
    ];
  },
  afterwards: "Start Hermes in a terminal and approve each hook when it asks. Until then it skips them.",
};

/** It splits the line itself, and on Windows knows only quotes around a whole word. */
function commandOf(input: SetupInput, moment: Moment): string {
  const { line, command, args } = input.hook(moment);
  return input.platform === "win32" ? [command, ...args].map((word) => word.replace(/.*\s.*/, '"$&"')).join(" ") : line;
}

function folderOf({ env, home, platform }: Place): string {
  if (env.HERMES_HOME) return env.HERMES_HOME;
  return platform === "win32"
    ? join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "hermes")
    : join(home, ".hermes");
}
