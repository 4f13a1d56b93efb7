import type { Host } from "./host.ts";

/** Hosts that are known by name and recognised when they call, but have no hook or launcher. */
export const OTHER_HOSTS: Host[] = [
  {
    name: "gemini",
    marks: (env) => Boolean(env.GEMINI_CLI),
    sessionMarkers: ["GEMINI_CLI", "GEMINI_SESSION_ID"],
    client: /^gemini-cli-mcp-client$/,
    settings: { folder: ".gemini" },
  },
  {
    name: "opencode",
    // Kilo sets OpenCode's marker as well as its own.
    marks: (env) => Boolean(env.OPENCODE) && !env.KILO,
    sessionMarkers: ["OPENCODE", "OPENCODE_PID", "AGENT"],
    client: /^opencode$/,
    settings: { folder: ".config/opencode" },
  },
  {
    name: "kilo",
    marks: (env) => Boolean(env.KILO),
    sessionMarkers: ["KILO", "KILO_PID"],
    client: /^kilo$/,
    settings: { folder: ".config/kilo" },
  },
  {
    name: "pi",
    marks: (env) => Boolean(env.PI_CODING_AGENT),
    sessionVariable: "PI_SESSION_ID",
    sessionMarkers: ["PI_CODING_AGENT"],
    client: /^pi$/,
    settings: { folder: ".pi" },
  },
  { name: "reasonix", client: /^reasonix$/, settings: { folder: ".reasonix" } },
  { name: "zcode", sessionMarkers: ["ZCODE_SESSION_ID"], settings: { folder: ".zcode" } },
  {
    name: "cursor",
    marks: (env) => Boolean(env.CURSOR_AGENT),
    sessionMarkers: ["CURSOR_AGENT"],
    client: /^cursor-vscode$/,
    settings: { folder: ".cursor" },
  },
  {
    name: "hermes",
    marks: (env) => Boolean(env.HERMES_AGENT),
    sessionVariable: "HERMES_SESSION_ID",
    sessionMarkers: ["HERMES_AGENT"],
    settings: { folder: ".hermes" },
  },
  { name: "agy", sessionMarkers: ["ANTIGRAVITY_CONVERSATION_ID"] },
  {
    name: "grok",
    marks: (env) => Boolean(env.GROK_AGENT),
    sessionMarkers: ["GROK_AGENT", "GROK_SESSION_ID", "GROK_HOOK_EVENT"],
    client: /^grok-shell-/,
    settings: { folder: ".grok" },
  },
  { name: "devin", settings: { folder: ".config/devin" } },
];
