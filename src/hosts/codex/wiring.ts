import { join, resolve } from "node:path";
import type { Moment } from "../common/host.ts";
import type { Edit, SetupInput, Wiring } from "../common/wiring.ts";

const EVENTS: Record<string, Moment> = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before-tool",
  PermissionRequest: "start",
  PostToolUse: "tool",
  Stop: "stop",
  Interrupt: "stop",
  SessionEnd: "end",
};

/** Codex gives a server almost no environment. A courier that ours starts needs these to launch hosts and to notify. */
const FORWARDED = [
  ...["PATH", "AGENTBRIDGE_HOME", "AGENTBRIDGE_CONFIG", "AGENTBRIDGE_NOTIFY", "CONSTITUTION_FILE"],
  ...["CODEX_HOME", "CLAUDE_CONFIG_DIR"],
  ...["OPENAI_API_KEY", "OPENAI_BASE_URL", "CODEX_API_KEY"],
  ...["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN"],
  ...["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"],
  ...["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"],
  ...["DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"],
];

export const codexWiring: Wiring = {
  title: "Codex",
  testedWith: "0.177.4",
  moments: ["start", "prompt", "before-tool", "tool", "stop", "end"],
  edits,
  afterwards:
    "Start it and trust the agentbridge hooks when it asks, or with /hooks; setup never does that for you. " +
    "An open Codex can be reached only after its first prompt.",
  login: { args: ["login", "status"], fix: "codex login" },
  probe: ["exec", "--skip-git-repo-check", "--ephemeral", "-s", "read-only", "-"],
};

function edits(input: SetupInput): Edit[] {
  const own = resolve(input.env.CODEX_HOME || join(input.home, ".codex"));
  const folder = input.project ? join(input.project, ".codex") : own;
  const config = { format: "toml", file: join(folder, "config.toml") } as const;
  const override = join(input.project ?? own, "AGENTS.override.md");
  const keys = [...input.peek(join(own, "config.toml")).matchAll(/^[^#\n]*\benv_key\s*=\s*["'](\w+)["']/gm)];
  return [
    ...Object.entries(EVENTS).map(([event, moment]): Edit => {
      // Codex warns of a longer timeout for these two. Any change to a hook makes it ask for trust again.
      const timeout = event === "SessionEnd" || event === "Interrupt" ? 3 : 10;
      const value = {
        hooks: [{ type: "command", command: input.hook(moment).line, timeout }],
      };
      const file = join(folder, "hooks.json");
      return { purpose: "hooks", kind: "item", format: "json", file, path: ["hooks", event], value };
    }),
    {
      ...config,
      purpose: "mcp",
      kind: "value",
      path: ["mcp_servers", "agentbridge"],
      value: {
        ...input.server,
        env_vars: [...new Set([...FORWARDED, ...keys.map(([, name]) => name)])],
        default_tools_approval_mode: "approve",
        // Not `required`: Codex would then refuse to start once agentbridge is broken or gone.
        startup_timeout_sec: 30,
      },
    },
    {
      ...config,
      purpose: "sandbox",
      kind: "item",
      path: ["sandbox_workspace_write", "writable_roots"],
      value: input.dataFolder,
    },
    {
      purpose: "instructions",
      kind: "block",
      // Codex passes over an empty override. Writing there would hide the user's AGENTS.md.
      file: input.peek(override).trim() ? override : join(input.project ?? own, "AGENTS.md"),
      text: input.template("templates/AGENTS.md"),
    },
    {
      purpose: "skill",
      kind: "file",
      file: join(folder, "skills", "agentbridge", "SKILL.md"),
      text: input.template("templates/SKILL.md"),
    },
  ];
}
