import type { Events } from "../common/entries.ts";
import { contextOrBlock, parserOf } from "../common/hook-format.ts";
import { type Host, textAt } from "../common/host.ts";

export const EVENTS: Events = {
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
};
