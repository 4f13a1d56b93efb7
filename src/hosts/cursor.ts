import { join, resolve } from "node:path";
import { type Events, HOOK_TIMEOUT_SECONDS, instructions, momentsOf, settingsFile, skill } from "./entries.ts";
import { parserOf } from "./hook-format.ts";
import { type Host, textAt } from "./host.ts";
import type { Place } from "./wiring.ts";

/** Not `preToolUse`, which must answer whether the tool may run. */
const EVENTS: Events = {
  sessionStart: "start",
  beforeSubmitPrompt: "prompt",
  postToolUse: "tool",
  stop: "stop",
  sessionEnd: "end",
};

export const cursor: Host = {
  name: "cursor",
  oneOff: { flags: ["-p", "--print"] },
  marks: (env) => Boolean(env.CURSOR_AGENT),
  sessionMarkers: ["CURSOR_AGENT"],
  client: /^cursor-vscode$/,
  settings: { folder: ".cursor" },
  hook: {
    parse: parserOf(EVENTS, (input, moment) => ({
      session: textAt(input, "conversation_id"),
      // The user's own hooks run in the settings folder. On Windows a root is spelt `/c:/Users`.
      cwd: textAt(input, "workspace_roots", "0")?.replace(/^\/(?=[a-z]:)/i, ""),
      isSubagent: isSubagent(input),
      isMuted:
        moment === "prompt" || (moment === "stop" && (input.status !== "completed" || Boolean(input.loop_count))),
    })),
    // Grok loads Cursor's hooks.
    isBorrowed: (input) => "hookEventName" in input,
    reply: ({ moment }, { text }) => ({
      stdout: moment === "stop" ? { followup_message: text } : { additional_context: text },
    }),
  },
  wiring: {
    title: "Cursor",
    programs: ["cursor-agent", "cursor"],
    folders: ({ home }) => [join(home, ".cursor")],
    moments: momentsOf(EVENTS),
    edits(kit) {
      const folder = join(kit.project ?? kit.home, ".cursor");
      const hooks = settingsFile(join(folder, "hooks.json"));
      // The CLI wants more keys than ours in this file, and writes them at its first start.
      const cliConfig = kit.project ? join(folder, "cli.json") : join(cliFolder(kit), "cli-config.json");
      const tools = kit.peek(cliConfig) ? kit.allow.tools.map((tool) => `Mcp(agentbridge:${tool})`) : [];
      return [
        { ...hooks.value("hooks", ["version"], 1), ifAbsent: true },
        ...hooks.hooks(["hooks"], EVENTS, (moment) => ({
          command: kit.hook(moment).line,
          timeout: HOOK_TIMEOUT_SECONDS,
        })),
        settingsFile(join(folder, "mcp.json")).value("mcp", ["mcpServers", "agentbridge"], kit.server),
        ...settingsFile(cliConfig).items("allow", ["permissions", "allow"], tools),
        settingsFile(join(folder, "sandbox.json")).item("sandbox", ["additionalReadwritePaths"], kit.dataFolder),
        // The user's own rules are in no file.
        ...(kit.project ? [instructions(join(kit.project, "AGENTS.md"), kit)] : []),
        skill(kit, folder),
      ];
    },
    afterwards: "The editor asks before it first uses the agentbridge tools. Add them to its allowlist then.",
  },
};

/** A subagent has a conversation id of its own, so only the place of its transcript gives it away. */
function isSubagent(input: Record<string, unknown>): boolean {
  return /agent-transcripts[/\\][^/\\]+[/\\]subagents[/\\]/.test(textAt(input, "transcript_path") ?? "");
}

/** These variables move the CLI's own settings, but not the hooks. */
function cliFolder({ home, env, platform }: Place): string {
  const xdg = platform !== "darwin" && platform !== "win32" && env.XDG_CONFIG_HOME;
  return resolve(env.CURSOR_CONFIG_DIR || (xdg ? join(xdg, "cursor") : join(home, ".cursor")));
}
