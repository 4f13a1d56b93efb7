import { join } from "node:path";
import {
  type Events,
  HOOK_TIMEOUT_SECONDS,
  HOST_VARIABLE,
  momentsOf,
  serverOf,
  settingsFile,
  skill,
} from "./entries.ts";
import { parserOf } from "./hook-format.ts";
import { type Host, type Moment, textAt } from "./host.ts";
import type { Kit, Place } from "./wiring.ts";

/** `on_session_end` fires after every turn. */
const EVENTS: Events = {
  pre_llm_call: "prompt",
  post_tool_call: "tool",
  on_session_end: "stop",
  on_session_finalize: "end",
};

export const hermes: Host = {
  name: "hermes",
  oneOff: { flags: ["-q", "--query", "--query-file"] },
  marks: (env) => Boolean(env.HERMES_AGENT) || env[HOST_VARIABLE] === "hermes",
  sessionVariable: "HERMES_SESSION_ID",
  sessionMarkers: [HOST_VARIABLE, "HERMES_AGENT"],
  settings: { folder: ".hermes", variable: "HERMES_HOME" },
  hook: {
    parse: parserOf(EVENTS, (input, moment) => ({
      isMuted: moment !== "prompt",
      isSubagent: textAt(input, "extra", "platform") === "subagent",
    })),
    reply: (_, { text }) => ({ stdout: { context: text } }),
  },
  wiring: {
    title: "Hermes",
    programs: ["hermes"],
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
  },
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
