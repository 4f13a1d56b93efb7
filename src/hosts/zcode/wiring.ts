import { join } from "node:path";
import {
  HOOK_TIMEOUT_SECONDS,
  instructions,
  momentsOf,
  serverOf,
  settingsFile,
  skill,
  TOOLS_ONLY,
} from "../common/entries.ts";
import type { Wiring } from "../common/wiring.ts";
import { EVENTS } from "./host.ts";

export const zcodeWiring: Wiring = {
  title: "ZCode",
  folders: ({ home }) => [join(home, ".zcode")],
  moments: momentsOf(EVENTS),
  edits(input) {
    const folder = join(input.project ?? input.home, ".zcode");
    const config = settingsFile(join(folder, input.project ? "" : "cli", "config.json"));
    return [
      // A user who has switched hooks off would get their own back with ours.
      { ...config.value("hooks", ["hooks", "enabled"], true), ifAbsent: true },
      ...config.hooks(["hooks", "events"], EVENTS, (moment) => {
        const { command, args } = input.hook(moment);
        return { hooks: [{ type: "process", command, args, timeoutMs: HOOK_TIMEOUT_SECONDS * 1000 }] };
      }),
      config.value("mcp", ["mcp", "servers", "agentbridge"], { type: "stdio", ...serverOf("zcode", input) }),
      // Other hosts read a project's AGENTS.md too.
      instructions(join(input.project ?? folder, "AGENTS.md"), input, input.project ? undefined : TOOLS_ONLY),
      skill(input, folder),
    ];
  },
  probe: ["--mode", "plan", "--prompt", "{{prompt}}"],
};
