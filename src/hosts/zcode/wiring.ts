import { join } from "node:path";
import {
  HOOK_TIMEOUT_SECONDS,
  instructions,
  momentsOf,
  serverOf,
  settingsFile,
  skill,
  TOOLS_ONLY,
} from "../entries.ts";
import type { Wiring } from "../wiring.ts";
import { EVENTS } from "./host.ts";

export const zcodeWiring: Wiring = {
  title: "ZCode",
  folders: ({ home }) => [join(home, ".zcode")],
  moments: momentsOf(EVENTS),
  edits(kit) {
    const folder = join(kit.project ?? kit.home, ".zcode");
    const config = settingsFile(join(folder, kit.project ? "" : "cli", "config.json"));
    return [
      // A user who has switched hooks off would get their own back with ours.
      { ...config.value("hooks", ["hooks", "enabled"], true), ifAbsent: true },
      ...config.hooks(["hooks", "events"], EVENTS, (moment) => {
        const { command, args } = kit.hook(moment);
        return { hooks: [{ type: "process", command, args, timeoutMs: HOOK_TIMEOUT_SECONDS * 1000 }] };
      }),
      config.value("mcp", ["mcp", "servers", "agentbridge"], { type: "stdio", ...serverOf("zcode", kit) }),
      // Other hosts read a project's AGENTS.md too.
      instructions(join(kit.project ?? folder, "AGENTS.md"), kit, kit.project ? undefined : TOOLS_ONLY),
      skill(kit, folder),
    ];
  },
  probe: ["--mode", "plan", "--prompt", "{{prompt}}"],
};
