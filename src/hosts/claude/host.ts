import { denyPermission } from "../common/edits.ts";
import { addedContext, parseHookInput } from "../common/hook-format.ts";
import { type Env, type Host, textAt } from "../common/host.ts";

export const claude: Host = {
  name: "claude",
  releases: { oldest: "2.1.223", upgrade: "claude update", printed: /(\S+) \(Claude Code\)/ },
  // Its extension for editors sets CLAUDECODE, and no more, in the person's own terminal.
  marks: (env) =>
    Boolean(
      env.CLAUDECODE && (env.CLAUDE_CODE_CHILD_SESSION || env.CLAUDE_CODE_SESSION_ID || env.CLAUDE_CODE_ENTRYPOINT),
    ),
  oneOff: {
    // Older releases give only the entry point.
    says: (_, { CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entry }) =>
      attended ? attended === "0" : entry === "sdk-cli",
  },
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  pidVariable: "CLAUDE_PID",
  sessionMarkers: [
    "CLAUDECODE",
    "AI_AGENT",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_MESSAGING_SOCKET",
    "CLAUDE_CODE_MESSAGING_TOKEN",
    // `--bare` and `--safe-mode` set these, and a run that inherited one would have no hooks, or no login.
    "CLAUDE_CODE_SIMPLE",
    "CLAUDE_CODE_SAFE_MODE",
    "CLAUDE_ENV_FILE",
    "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PROJECT_DIR",
  ],
  client: /^claude-code$/,
  settings: { folder: ".claude", variable: "CLAUDE_CONFIG_DIR" },
  profiles: {
    variable: "CLAUDE_CONFIG_DIR",
    login: ["auth", "login"],
    overrides: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
  },
  reopen: (conversation) => ["--resume", conversation],
  hook: {
    parse: parseHookInput,
    isBorrowed,
    // At a stop, added context continues the turn without the "stop hook problem" notice that a block shows the user.
    reply: (call, news) => (call.moment === "wake" ? { stderr: news.text, exitCode: 2 } : addedContext(call, news)),
    edits: { tools: ["Edit", "MultiEdit", "Write", "NotebookEdit"], warnsAt: "before-tool", refuse: denyPermission },
  },
  waker: { kind: "bell", title: "FileChanged hook" },
};

/** Grok, Cursor, ZCode, Devin and VS Code load Claude Code's hook settings, and some imitate its variables. */
function isBorrowed(input: Record<string, unknown>, env: Env): boolean {
  const session = textAt(input, "session_id");
  // A real Claude Code started from one of them inherits their variables, but sets these two for itself.
  const isGenuine = Boolean(env.CLAUDECODE) && env.CLAUDE_CODE_SESSION_ID === session;
  if ("cursor_version" in input || "hookEventName" in input || (session && env.ZCODE_SESSION_ID === session))
    return true;
  return !isGenuine && Boolean(env.GROK_HOOK_EVENT || env.ZCODE_SESSION_ID || env.DEVIN_PROJECT_DIR || input.timestamp);
}
