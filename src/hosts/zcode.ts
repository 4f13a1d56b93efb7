import { join } from "node:path";
import {
  type Events,
  HOOK_TIMEOUT_SECONDS,
  HOST_VARIABLE,
  instructions,
  momentsOf,
  serverOf,
  settingsFile,
  skill,
  TOOLS_ONLY,
  toolsOnly,
} from "./entries.ts";
import { contextOrBlock, parseHookInput } from "./hook-format.ts";
import type { Host } from "./host.ts";

/** It has no event for a session's end, and one key that it does not know voids the whole file. */
const EVENTS: Events = { SessionStart: "start", UserPromptSubmit: "prompt", PostToolUse: "tool", Stop: "stop" };

export const zcode: Host = {
  name: "zcode",
  isUnmarked: true,
  isEditor: true,
  oneOff: { flags: ["--prompt"] },
  marks: (env) => env[HOST_VARIABLE] === "zcode",
  sessionMarkers: [HOST_VARIABLE, "ZCODE_SESSION_ID"],
  settings: { folder: ".zcode" },
  hook: { parse: parseHookInput, reply: toolsOnly(contextOrBlock) },
  wiring: {
    title: "ZCode",
    programs: ["zcode"],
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
  },
};
