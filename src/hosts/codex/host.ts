import { closeSync, openSync, readSync, statSync } from "node:fs";
import { denyPermission } from "../common/edits.ts";
import { contextOrBlock, parseHookInput } from "../common/hook-format.ts";
import { type Host, textAt } from "../common/host.ts";
import { codexTranscript } from "../common/transcripts.ts";

/** It arrives in the user's voice, so it holds nothing from the board. The hook at that prompt adds the items. */
const NUDGE =
  "Something waits for you on the agentbridge board. If it is not listed here, check the agentbridge inbox.";

export const codex: Host = {
  name: "codex",
  releases: { oldest: "0.150.0", upgrade: "npm install -g @openai/codex", printed: /codex-cli (\S+)/ },
  marks: (env) => Boolean(env.CODEX_THREAD_ID),
  sessionVariable: "CODEX_THREAD_ID",
  parentSession: { variable: "CODEX_SESSION_ID", mcpKey: "sessionId" },
  // The transcript tells only how a thread began, and a window may resume it.
  oneOff: { commands: ["exec", "e", "review"], says: (input) => input.source !== "resume" && wasBegunByExec(input) },
  sharedServer: "app-server",
  sessionMarkers: [
    "CODEX_SESSION_ID",
    "CODEX_VERSION",
    "CODEX_CI",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_NETWORK_PROXY_ACTIVE",
  ],
  client: /^codex-mcp-client$/,
  mcpSessionKey: "threadId",
  settings: { folder: ".codex", variable: "CODEX_HOME" },
  profiles: { variable: "CODEX_HOME", login: ["login"], overrides: ["CODEX_API_KEY"] },
  // Its shared server would keep the conversation from the next run for a minute after the window has closed.
  // A run that was stopped leaves its thread with a permission profile that the window does not have.
  reopen: (conversation, isBefore) => [
    ...(isBefore("0.156.0") ? [] : ["--no-daemon"]),
    ...["resume", conversation, "--sandbox", "workspace-write"],
  ],
  hook: {
    parse: parseHookInput,
    isOwn: (input) =>
      "turn_id" in input ||
      // Cursor loads the plugin too, and may have no transcript either.
      (input.transcript_path === null && !("cursor_version" in input)) ||
      /rollout-[^/\\]*$/.test(textAt(input, "transcript_path") ?? ""),
    reply: contextOrBlock,
    transcript: codexTranscript,
    edits: { tools: ["apply_patch"], warnsAt: "before-tool", refuse: denyPermission },
  },
  waker: {
    kind: "command",
    title: "codex queue",
    caveat: "An open Codex can be reached only once its hooks are trusted (/hooks) and it has had one prompt.",
    args: (session) => ["queue", "--thread", session, "--message", NUDGE],
  },
};

/** The transcript's first line names its source within this many bytes, before the long instructions. */
const HEAD_BYTES = 8192;

function wasBegunByExec(input: Record<string, unknown>): boolean {
  const path = textAt(input, "transcript_path");
  if (!path || !statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const head = Buffer.alloc(HEAD_BYTES);
  const fd = openSync(path, "r");
  try {
    return /^[^\n]*"source":"exec"/.test(head.toString("utf8", 0, readSync(fd, head)));
  } finally {
    closeSync(fd);
  }
}
