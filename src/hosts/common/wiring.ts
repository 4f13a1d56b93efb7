import type { Env, Moment } from "./host.ts";

/** The machine and the scope that a host is wired for. */
export interface Place {
  home: string;
  env: Env;
  platform: NodeJS.Platform;
  /** The project's folder, for `--scope project`. Absent for the user's own settings. */
  project?: string;
}

/** What setup offers a host. All of it stays the same across upgrades. */
export interface SetupInput extends Place {
  /** The hook for one moment: as a line for the host's shell, and for a host that uses none. */
  hook(moment: Moment): { line: string; command: string; args: string[] };
  /** How the host starts our MCP server. */
  server: { command: string; args: string[] };
  /** The board's own shell commands, such as `agentbridge send`, and MCP tools, such as `bridge_send`. */
  allow: { commands: string[]; tools: string[] };
  /** The other agents that are to get a subagent each. Empty without `--relays`. */
  relays: Relay[];
  dataFolder: string;
  /** The text of a file in our package, such as `templates/AGENTS.md`. */
  template(path: string): string;
  /** The text of a file of the user's. Empty if it is missing or unreadable. */
  peek(file: string): string;
}

export interface Relay {
  agent: string;
  /** The tool that asks it, and how the host starts a server that has this tool. */
  tool: string;
  server: SetupInput["server"];
  /** The tools of that server which a relay has no use for. */
  otherTools: string[];
}

export type Purpose = "hooks" | "mcp" | "allow" | "sandbox" | "instructions" | "skill" | "relay";

/**
 * One entry of ours in a host's settings. Setup adds it, and uninstall takes exactly that away. With `since`, it is
 * added only where every install of the host is known to be of that version or a later one.
 */
export type Edit = { purpose: Purpose; file: string; since?: string } & (
  | { kind: "file"; text: string }
  /** Text between our markers, in a Markdown file that is the user's. */
  | { kind: "block"; text: string }
  /** The value under a key. With `ifAbsent`, any value that the user has there stays. */
  | { kind: "value"; format: Format; path: string[]; value: unknown; ifAbsent?: boolean }
  /** One item of a list, which may hold the user's too. */
  | { kind: "item"; format: Format; path: string[]; value: unknown }
);

export type Format = "json" | "toml" | "yaml";

/** How setup finds a host and connects it, and how doctor checks it. */
export interface Wiring {
  title: string;
  /** Any of these means that it is installed, for an app that puts nothing on PATH. */
  folders?(place: Place): string[];
  /** The version that it was run with. Absent where all this comes from its documents. */
  testedWith?: string;
  /** It advises, and writes no code. */
  isChatApp?: true;
  /** The moments at which its hooks are wired. */
  moments: Moment[];
  /** Empty where the host has no settings at that scope. */
  edits(input: SetupInput): Edit[];
  /** The agents that its settings have a relay to now. Absent for a host that gets no relays. */
  relayed?(input: SetupInput): string[];
  /** What is left for the user to do after setup. */
  afterwards?: string;
  /** What to do about a hook that never runs while others do, where a prompt would not help. */
  whenSilent?: Partial<Record<Moment, string>>;
  /** Arguments with which the program exits with 0 only if it is logged in, and the command that logs in. */
  login?: { args: string[]; fix: string };
  /** Arguments for one small call to its model. The prompt goes to stdin, or replaces `{{prompt}}`. */
  probe?: string[];
}
