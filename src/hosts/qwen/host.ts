import { denyPermission } from "../common/edits.ts";
import { contextOrBlock, parseHookInput } from "../common/hook-format.ts";
import type { Host } from "../common/host.ts";

export const qwen: Host = {
  name: "qwen",
  // The second is its package's folder, from which the process that starts the hooks is run.
  programs: ["qwen", "qwen-code"],
  releases: { oldest: "0.24.4", upgrade: "npm install -g @qwen-code/qwen-code@latest" },
  marks: (env) => Boolean(env.QWEN_CODE),
  sessionVariable: "QWEN_CODE_SESSION_ID",
  oneOff: { flags: ["-p", "--prompt"], needsTerminal: { unless: ["--acp", "--channel"] } },
  sessionMarkers: ["QWEN_CODE", "QWEN_CODE_MESSAGING_SOCKET", "QWEN_CODE_MESSAGING_TOKEN", "QWEN_CODE_NO_RELAUNCH"],
  client: /^qwen-cli-mcp-client/,
  settings: { folder: ".qwen", variable: "QWEN_HOME" },
  profiles: { variable: "QWEN_HOME", login: [] },
  reopen: (conversation) => ["--resume", conversation],
  hook: {
    parse(input) {
      // After `/clear` the window has a new id and nothing ties it to the old one, so every end counts as one.
      const call = parseHookInput({ ...input, reason: undefined });
      // No other hook runs for a turn that the user interrupts.
      if (call && input.notification_type === "idle_prompt") return { ...call, moment: "stop", isMuted: true };
      // Only the listener of hooks/plugins/qwen.mjs reports a start, and the model gets nothing from it.
      return call?.moment === "start" ? { ...call, isMuted: true } : call;
    },
    reply: contextOrBlock,
    edits: { tools: ["write_file", "edit", "notebook_edit"], warnsAt: "tool", refuse: denyPermission },
  },
  waker: { kind: "bell", title: "its message socket" },
};
