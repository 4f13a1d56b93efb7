import { type Events, HOST_VARIABLE, toolsOnly } from "../common/entries.ts";
import { contextOrBlock, parseHookInput } from "../common/hook-format.ts";
import type { Host } from "../common/host.ts";

export const EVENTS: Events = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PostToolUse: "tool",
  Stop: "stop",
  SessionEnd: "end",
};

export const devin: Host = {
  name: "devin",
  isUnmarked: true,
  isEditor: true,
  oneOff: { flags: ["-p", "--print"] },
  marks: (env) => env[HOST_VARIABLE] === "devin",
  sessionMarkers: [HOST_VARIABLE, "DEVIN_PROJECT_DIR"],
  settings: { folder: ".config/devin" },
  hook: { parse: parseHookInput, reply: toolsOnly(contextOrBlock) },
};
