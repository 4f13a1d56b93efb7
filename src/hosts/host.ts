import type { Level } from "../board/task.ts";

type Env = Record<string, string | undefined>;

/** All that we know of one program that hosts an agent. */
export interface Host {
  name: string;
  /** Whether a command runs inside this host, by the variables that it sets. */
  marks?(env: Env): boolean;
  /** The variable that holds its id for the session. */
  sessionVariable?: string;
  /** The variable that holds its process id, where one process is one window. */
  pidVariable?: string;
  /** What it sets for one session only. A process that we launch must not inherit these. */
  sessionMarkers?: string[];
  /** Its `clientInfo.name` over MCP. */
  client?: RegExp;
  /** The key in a tool call's `_meta` that holds its id for the session. */
  mcpSessionKey?: string;
  /** Where it keeps the user's settings: the folder under the home folder, and the variable that moves it. */
  settings?: { folder: string; variable?: string };
  hook?: HookDialect;
  launcher?: Launcher;
}

export interface HookCall {
  /** The host's own name for the event. */
  event: string;
  moment: "start" | "prompt" | "tool" | "stop" | "end" | "other";
  session: string;
  cwd?: string;
  /** A new process, and so not the continuation of a window that had the same process id. */
  isNewWindow: boolean;
  /** The model has lost what it was told before. */
  isContextNew: boolean;
  /** Nothing may be printed: a subagent would get it, or a stop that was already held back once would loop. */
  isMuted: boolean;
}

export interface HookDialect {
  /** Undefined if the input is not one of this host's hook calls. */
  parse(input: Record<string, unknown>): HookCall | undefined;
  reply(call: HookCall, text: string): unknown;
}

export interface LaunchRequest {
  level: Level;
  model?: string;
  /** A conversation to continue. Always a UUID. */
  resume?: string;
  dataFolder: string;
  /** How the host starts our MCP server, which is the run's way to the board. */
  server: { command: string; args: string[]; env: Record<string, string> };
  /** The commands that it may run without asking, each with any further arguments. */
  commands: string[];
}

/** What a run's output has revealed so far. */
export interface RunReport {
  conversation?: string;
  lastWords?: string;
  error?: string;
  isRateLimited?: boolean;
  denied?: string[];
}

export interface Launcher {
  program: string;
  /** The prompt goes to stdin. */
  args(request: LaunchRequest): string[];
  /** What one JSON line of its output says. */
  read(event: Record<string, unknown>): RunReport;
}

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
  return typeof found === "string" && found !== "" ? found : undefined;
}
