import { join } from "node:path";
import { type Events, HOOK_TIMEOUT_SECONDS, instructions, momentsOf, settingsFile, skill } from "./entries.ts";
import { contextOrBlock, parserOf } from "./hook-format.ts";
import type { Host } from "./host.ts";
/** After `/clear` the window has a new id and nothing ties it to the old one, so that counts as an end too. */ import { geminiTranscript } from "./transcripts.ts";
import type { Edit, Kit } from "./wiring.ts";

const EVENTS: Events = {
  SessionStart: "start",
  BeforeAgent: "prompt",
  BeforeTool: "before-tool",
  AfterTool: "tool",
  AfterAgent: "stop",
  SessionEnd: "end",
};

export const gemini: Host = {
  name: "gemini",
  oneOff: { flags: ["-p", "--prompt"], needsTerminal: { unless: ["--acp", "--experimental-acp"] } },
  marks: (env) => Boolean(env.GEMINI_CLI),
  sessionMarkers: ["GEMINI_CLI", "GEMINI_SESSION_ID"],
  client: /^gemini-cli-mcp-client$/,
  settings: { folder: ".gemini", variable: "GEMINI_CLI_HOME" },
  profiles: { variable: "GEMINI_CLI_HOME", login: [] },
  hook: {
    parse: parserOf(EVENTS, (input, moment) => ({
      // Text added at the start makes a headless run lose its first prompt when it is resumed.
      isMuted: moment === "start" || input.stop_hook_active === true,
      // A subagent's tool calls look like its parent's, so the subagent may have got the news.
      isContextNew: moment === "tool" && input.tool_name === "invoke_agent",
    })),
    reply: contextOrBlock,
    transcript: geminiTranscript,
    edits: {
      tools: ["write_file", "replace"],
      warnsAt: "tool",
      refuse: (_, reason) => ({ stdout: { decision: "deny", reason } }),
    },
  },
  wiring: {
    title: "Gemini CLI",
    programs: ["gemini"],
    testedWith: "0.72.0",
    moments: momentsOf(EVENTS),
    edits(kit) {
      const root = kit.project ?? (kit.env.GEMINI_CLI_HOME || kit.home);
      const folder = join(root, ".gemini");
      const settings = settingsFile(join(folder, "settings.json"));
      const timeout = HOOK_TIMEOUT_SECONDS * 1000;
      // It ignores a project's policies, so there the server is trusted, with no tools but the allowed ones.
      const trusted = { trust: true, includeTools: kit.allow.tools };
      return [
        ...settings.hooks(["hooks"], EVENTS, (moment) => ({
          hooks: [{ type: "command", name: "agentbridge", command: kit.hook(moment).line, timeout }],
        })),
        settings.value("mcp", ["mcpServers", "agentbridge"], { ...kit.server, ...(kit.project && trusted) }),
        ...(kit.project ? [] : [policy(join(folder, "policies", "agentbridge.toml"), kit)]),
        instructions(join(kit.project ?? folder, "GEMINI.md"), kit),
        skill(kit, folder),
      ];
    },
    probe: ["--skip-trust"],
  },
};

/** Redirection stays a question, or `agentbridge inbox > FILE` could write anywhere. */
function policy(file: string, { allow }: Kit): Edit {
  const rule = (conditions: string) => `[[rule]]\n${conditions}\ndecision = "allow"\npriority = 100\n`;
  const rules = [
    rule(`toolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(allow.commands)}`),
    rule(`mcpName = "agentbridge"\ntoolName = ${JSON.stringify(allow.tools)}`),
  ];
  return { purpose: "allow", file, kind: "file", text: rules.join("\n") };
}
