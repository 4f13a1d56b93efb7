import { join } from "node:path";
import { commandGroup, type Events, instructions, momentsOf, settingsFile, skill } from "./entries.ts";
import { contextOrBlock, parserOf } from "./hook-format.ts";
import { type Host, textAt } from "./host.ts";

const EVENTS: Events = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before-tool",
  PostToolUse: "tool",
  Stop: "stop",
  // One of these comes in its place when a turn fails or is interrupted.
  StopFailure: "stop",
  StopCancelled: "stop",
  SessionEnd: "end",
};

export const grok: Host = {
  name: "grok",
  oneOff: { flags: ["-p", "--prompt-file"] },
  marks: (env) => Boolean(env.GROK_AGENT),
  sessionVariable: "GROK_SESSION_ID",
  sessionMarkers: ["GROK_AGENT", "GROK_HOOK_EVENT"],
  client: /^grok-shell-/,
  settings: { folder: ".grok", variable: "GROK_HOME" },
  hook: {
    parse: parserOf(EVENTS, (input, moment) => ({
      session: textAt(input, "sessionId"),
      // One more Stop follows SessionEnd, and must not bring the session back.
      moment: moment === "stop" && (input.reason === "shutdown" || input.reason === "channel_closed") ? "end" : moment,
      isMuted:
        moment === "start" ||
        moment === "prompt" ||
        (moment === "stop" && input.reason !== "end_turn") ||
        Boolean(input.stopHookActive),
      isSubagent: Boolean(input.subagentType),
    })),
    reply: contextOrBlock,
  },
  wiring: {
    title: "Grok",
    programs: ["grok"],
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
  },
};
