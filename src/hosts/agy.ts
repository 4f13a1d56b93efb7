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
  toolsOnly,
} from "./entries.ts";
import { parserOf } from "./hook-format.ts";
import { type Host, textAt } from "./host.ts";

/** `PreInvocation` comes before each call to the model: at a prompt, and after a tool. */
const EVENTS: Events = { PreInvocation: "prompt", Stop: "stop" };

export const agy: Host = {
  name: "agy",
  isUnmarked: true,
  oneOff: { flags: ["-p", "--print"] },
  marks: (env) => Boolean(env.ANTIGRAVITY_CONVERSATION_ID || env.ANTIGRAVITY_AGENT) || env[HOST_VARIABLE] === "agy",
  sessionMarkers: [HOST_VARIABLE, "ANTIGRAVITY_CONVERSATION_ID", "ANTIGRAVITY_AGENT"],
  settings: { folder: ".gemini" },
  hook: {
    parse: parserOf(EVENTS, (input) => ({
      session: textAt(input, "conversationId"),
      // The hook runs in the settings folder.
      cwd: textAt(input, "workspacePaths", "0") ?? textAt(input, "cwd"),
      // A turn that has failed or was interrupted is not continued.
      isMuted: !/^(no_tool_call|model_stop|)$/i.test(textAt(input, "terminationReason") ?? ""),
    })),
    reply: toolsOnly(({ moment }, { text }) => ({
      // Not an `ephemeralMessage`: that is dropped from the conversation, and an item is told only once.
      stdout:
        moment === "stop"
          ? { decision: "continue", reason: text }
          : { injectSteps: [{ systemMessage: { systemMessage: text } }] },
    })),
  },
  wiring: {
    title: "Antigravity CLI",
    programs: ["agy"],
    moments: momentsOf(EVENTS),
    edits(kit) {
      const { project, home } = kit;
      const folder = project ? join(project, ".agents") : join(home, ".gemini", "config");
      const settings = settingsFile(join(home, ".gemini", "antigravity-cli", "settings.json"));
      const tools = kit.allow.tools.map((tool) => `mcp(agentbridge/${tool})`);
      return [
        ...settingsFile(join(folder, "hooks.json")).hooks(["agentbridge"], EVENTS, (moment) => ({
          type: "command",
          command: kit.hook(moment).line,
          timeout: HOOK_TIMEOUT_SECONDS,
        })),
        settingsFile(join(folder, "mcp_config.json")).value("mcp", ["mcpServers", "agentbridge"], serverOf("agy", kit)),
        ...settings.items("allow", ["permissions", "allow"], project ? [] : tools),
        // Gemini CLI reads the same file, so the text names no host.
        instructions(join(project ?? join(home, ".gemini"), "GEMINI.md"), kit),
        skill(kit, folder),
      ];
    },
    probe: ["-p", "{{prompt}}"],
  },
};
