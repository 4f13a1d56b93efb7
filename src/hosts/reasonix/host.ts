import { type Events, toolsOnly } from "../common/entries.ts";
import { addedContext, parserOf } from "../common/hook-format.ts";
import { type Host, textAt } from "../common/host.ts";

export const EVENTS: Events = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before-tool",
  PostToolUse: "tool",
  Stop: "stop",
  SessionEnd: "end",
};

export const reasonix: Host = {
  name: "reasonix",
  isUnmarked: true,
  oneOff: { commands: ["run"], flags: ["-p", "--print"] },
  client: /^reasonix$/,
  settings: { folder: ".reasonix", variable: "REASONIX_HOME" },
  profiles: { variable: "REASONIX_HOME", login: ["setup"] },
  hook: {
    parse: parserOf(EVENTS, (input, moment) => ({ session: textAt(input, "sessionId"), isMuted: moment !== "start" })),
    reply: toolsOnly(addedContext),
    edits: { tools: ["write_file", "edit_file"], refuse: (_, reason) => ({ stderr: reason, exitCode: 2 }) },
    deafness: "Reasonix hears only as a session starts, so ask the open one to check its inbox.",
  },
};
