import type { Events } from "../common/entries.ts";
import { addedContext, parserOf } from "../common/hook-format.ts";
import { type Host, textAt } from "../common/host.ts";
import { pluginDialect } from "../common/plugin.ts";

/** Its `sessionStart` comes only with the first prompt, so our extension reports the start, and the wake. */
export const EVENTS: Events = {
  userPromptSubmitted: "prompt",
  preToolUse: "before-tool",
  postToolUse: "tool",
  postToolUseFailure: "tool",
  agentStop: "stop",
  sessionEnd: "end",
  // The gate lets this moment through.
  preCompact: "start",
  notification: "start",
};

export const EDIT_TOOLS = ["create", "edit", "apply_patch"];

const parseOwn = parserOf(EVENTS, (input, moment) => ({
  // A subagent has an id of its own.
  session: textAt(input, "parentAgentId") ?? textAt(input, "sessionId"),
  isSubagent: "parentAgentId" in input,
  isMuted: input.stop_hook_active === true,
  ...(moment === "start" && { moment: "other", isContextNew: "trigger" in input }),
}));

export const copilot: Host = {
  name: "copilot",
  oneOff: { flags: ["-p", "--prompt"], needsTerminal: { unless: ["--acp"] } },
  // The second is what its agent in VS Code sets.
  marks: (env) => Boolean(env.COPILOT_CLI || env.COPILOT_AGENT || env.COPILOT_AGENT_SESSION_ID),
  sessionVariable: "COPILOT_AGENT_SESSION_ID",
  sharedServer: "--headless",
  sessionMarkers: ["COPILOT_CLI", "COPILOT_AGENT", "COPILOT_LOADER_PID", "COPILOT_SUPERVISED"],
  withholds: [
    ...["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_API_ENDPOINT"],
    ...["COPILOT_GITHUB_TOKEN", "COPILOT_OFFLINE"],
    ...["COPILOT_PROVIDER_BASE_URL", "COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_TYPE"],
  ],
  client: /^copilot-cli$/,
  settings: { folder: ".copilot", variable: "COPILOT_HOME" },
  profiles: {
    variable: "COPILOT_HOME",
    login: ["login"],
    overrides: ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"],
  },
  reopen: (conversation) => [`--resume=${conversation}`],
  hook: {
    parse: (input, moment) => (input.confirms ? pluginDialect.parse : parseOwn)(input, moment),
    // VS Code reads the same folders of hooks, and gives the time as a date.
    isBorrowed: (input) => typeof input.timestamp === "string",
    reply(call, news) {
      if (call.moment === "start" || call.moment === "wake") return addedContext(call, news);
      return {
        stdout: call.moment === "stop" ? { decision: "block", reason: news.text } : { additionalContext: news.text },
      };
    },
    edits: {
      tools: EDIT_TOOLS,
      warnsAt: "before-tool",
      refuse: (_, reason) => ({ stdout: { permissionDecision: "deny", permissionDecisionReason: reason } }),
    },
  },
  waker: { kind: "bell", title: "extension" },
};
