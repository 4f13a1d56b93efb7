import type { Events } from "../common/entries.ts";
import { parserOf } from "../common/hook-format.ts";
import { type Host, textAt } from "../common/host.ts";

/** Not `preToolUse`, which must answer whether the tool may run. */
export const EVENTS: Events = {
  sessionStart: "start",
  beforeSubmitPrompt: "prompt",
  postToolUse: "tool",
  stop: "stop",
  sessionEnd: "end",
};

export const cursor: Host = {
  name: "cursor",
  programs: ["cursor-agent", "cursor"],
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
};

/** A subagent has a conversation id of its own, so only the place of its transcript gives it away. */
function isSubagent(input: Record<string, unknown>): boolean {
  return /agent-transcripts[/\\][^/\\]+[/\\]subagents[/\\]/.test(textAt(input, "transcript_path") ?? "");
}
