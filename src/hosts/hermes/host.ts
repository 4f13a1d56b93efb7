import { type Events, HOST_VARIABLE } from "../common/entries.ts";
import { parserOf } from "../common/hook-format.ts";
import { type Host, textAt } from "../common/host.ts";

/** `on_session_end` fires after every turn. */
export const EVENTS: Events = {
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
};
