import { type Events, HOST_VARIABLE, toolsOnly } from "../common/entries.ts";
import { contextOrBlock, parseHookInput } from "../common/hook-format.ts";
import type { Host } from "../common/host.ts";

/** It has no event for a session's end, and one key that it does not know voids the whole file. */
export const EVENTS: Events = { SessionStart: "start", UserPromptSubmit: "prompt", PostToolUse: "tool", Stop: "stop" };

export const zcode: Host = {
  name: "zcode",
  isUnmarked: true,
  isEditor: true,
  oneOff: { flags: ["--prompt"] },
  marks: (env) => env[HOST_VARIABLE] === "zcode",
  sessionMarkers: [HOST_VARIABLE, "ZCODE_SESSION_ID"],
  settings: { folder: ".zcode" },
  hook: { parse: parseHookInput, reply: toolsOnly(contextOrBlock) },
};
