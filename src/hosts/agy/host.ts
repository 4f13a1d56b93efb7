import { type Events, HOST_VARIABLE, toolsOnly } from "../common/entries.ts";
import { parserOf } from "../common/hook-format.ts";
import { type Host, textAt } from "../common/host.ts";

/** `PreInvocation` comes before each call to the model: at a prompt, and after a tool. */
export const EVENTS: Events = { PreInvocation: "prompt", Stop: "stop" };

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
};
