import type { Events } from "../common/entries.ts";
import { asksSomething, contextOrBlock, parserOf } from "../common/hook-format.ts";
import { type Host, textAt } from "../common/host.ts";
import { geminiTranscript } from "../common/transcripts.ts";

/** After `/clear` the window has a new id and nothing ties it to the old one, so that counts as an end too. */
export const EVENTS: Events = {
  SessionStart: "start",
  BeforeAgent: "prompt",
  BeforeTool: "before-tool",
  AfterTool: "tool",
  AfterAgent: "stop",
  SessionEnd: "end",
  Notification: "start",
};

export const gemini: Host = {
  name: "gemini",
  oneOff: { flags: ["-p", "--prompt"], needsTerminal: { unless: ["--acp", "--experimental-acp"] } },
  marks: (env) => Boolean(env.GEMINI_CLI),
  sessionMarkers: ["GEMINI_CLI", "GEMINI_SESSION_ID"],
  client: /^gemini-cli-mcp-client$/,
  settings: { folder: ".gemini", variable: "GEMINI_CLI_HOME" },
  profiles: { variable: "GEMINI_CLI_HOME", login: [] },
  reopen: (conversation) => ["--resume", conversation],
  hook: {
    parse: parserOf(EVENTS, (input, moment) => ({
      // Text added at the start makes a headless run lose its first prompt when it is resumed.
      isMuted: moment === "start" || input.stop_hook_active === true,
      hasAsked: moment === "stop" && asksSomething(textAt(input, "prompt_response")),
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
};
