// What it takes to run one kind of agent headless. A launcher knows flags and streams; `runs/` does all the rest.
import type { ContextSize, QuotaWindow } from "../../board/model/meters.ts";
import type { Level } from "../../board/model/task.ts";
import type { Figure, Usage } from "../../board/model/usage.ts";

/** What a run may need beyond an answer. Schemas, text attachments and time limits are ours, and work everywhere. */
export const FEATURES = [
  ...["read-only", "plan", "edit", "full"],
  ...["model", "effort", "system-prompt", "images", "offline", "mcp"],
  ...["continue", "fork", "ephemeral"],
  // It reports these while it works, or keeps to the limit itself.
  ...["max-tokens", "max-cost"],
  // It can reach the board at each of its levels, and so be launched for a task that was sent.
  "wake",
  // It can give its tools to the model at `request.endpoint`.
  "harness",
] as const;
export type Feature = (typeof FEATURES)[number];

export interface Launcher {
  title: string;
  /** Its usual name on the PATH. Absent if the settings name it, or if there is no process. */
  program?: string;
  /** Set if it is written from documents, and has never been run. */
  isUnverified?: true;
  /** What it cannot do or cannot enforce, each with a sentence that gives the reason or the way out. */
  lacks: Partial<Record<Feature, string>>;
  /** The values of `--effort` that it takes. Any plain word, if absent. */
  efforts?: readonly string[];
  /** Whether an id has the form of its sessions' ids, where it would take another for something else. */
  isSession?(id: string): boolean;
  /** The operating system confines its shell below `full`. */
  hasSandbox?: true;
  /** Its host confines commands at `edit` only where the system has a sandbox, and on Linux these programs too. */
  sandboxPrograms?: string[];
  /** Why that sandbox does not work in this release, if it does not. */
  sandboxFault?(version: string | undefined): string | undefined;
  /** Its host has no sandbox, but a command can be swapped for one that runs in ours. */
  confinesChecks?: true;
  /** Another way to start the same host, for a run that this one cannot take. A `protocol` in the settings rules it out. */
  instead?(run: Pick<LaunchRequest, "level" | "cwd" | "env" | "args">): Launcher | undefined;
  /** It can keep its host from `request.unapproved`. Any other is not started while there are some. */
  leavesOut?: true;
  /** It keeps no sessions, so a continued run is given its `history` from the board. */
  isStateless?: true;
  /** Its stream does not show tool calls, so it must be assumed to have made some. */
  hidesTools?: true;
  /** How much of the end of its output a failure keeps, if more than usual. */
  tailCharacters?: number;
  /** It stops at `maxCostUsd` by itself, and so need not report its cost while it works. */
  keepsToCost?: true;
  /** The figures that it reports for the whole session, of which the earlier runs' share is taken off. */
  cumulative?: readonly Figure[];
  /** Set if its host publishes what is left of the account's quota, which it then emits as `quota` events. */
  quota?: {
    /** Completes "It is read from …". */
    source: string;
    /** Asks the host without calling a model, and emits `quota`, or else `error`. Absent if only a run can tell. */
    read?(request: LaunchRequest, context: LaunchContext): Promise<void>;
  };
  /** It emits `context` events. */
  measures?: true;
  /** It summarises a session by itself, at `request.compactAtPercent` where that is set. */
  compacts?: true;
  /** Refuses what `lacks` cannot express, such as two options together. Returns the reason, with the way out. */
  objection?(request: RunShape): string | undefined;
  /** Runs the agent once. Only an `answer` event counts as success. It must settle soon after `signal` is set off. */
  launch(request: LaunchRequest, context: LaunchContext): Promise<void>;
}

/** The part of a request that is known before anything starts. */
export interface RunShape {
  level: Level;
  /** Like `effort` and a session's id, a plain word that cannot be taken for a flag. */
  model?: string;
  effort?: string;
  /** Absent for a new session. */
  session?: { id: string; isFork?: boolean };
  isEphemeral?: boolean;
  /** No web tools. */
  isOffline?: boolean;
  endpoint?: Endpoint;
}

/** Asks only for features that the launcher does not lack. */
export interface LaunchRequest extends RunShape {
  runId: string;
  /** Of its program, if its host has `releases`. Where it cannot be read, the newest is assumed. */
  version?: string;
  /** Goes on stdin or into a file, wherever the host allows. */
  prompt: string;
  /** Adds to the host's own. Like the prompt, it stays off the command line. */
  systemPrompt?: string;
  images: Image[];
  /** Oldest first. Only for a stateless launcher. */
  history: { prompt: string; images: Image[]; answer: string }[];
  /** What is left of the budget, for a host that can keep to one itself. */
  maxCostUsd?: number;
  /** From the user's settings, and otherwise the host's own affair. */
  compactAtPercent?: number;
  contextWindow?: number;
  /** What the host gave as this model's window in an earlier run, for one that tells it late. */
  lastWindow?: number;
  /** The run is to be stopped at a share of the window, so that must be known while it works. */
  needsWindow?: boolean;
  cwd: string;
  /** The checkout that `cwd` is a copy of, if the run has a worktree. It may not edit that, whoever allows it. */
  original?: string;
  /** The environment that its process gets. */
  env: Record<string, string | undefined>;
  /** The names of those that the person has set for this agent. */
  ownVariables: string[];
  /** The repository's settings that its host would read, and those of them that it must not load. */
  repositorySettings: RepositorySetting[];
  unapproved: RepositorySetting[];
  /** Those of the variables that say who the run is. They must reach its shell, and any agentbridge server. */
  identity: Record<string, string>;
  /** The user's own arguments for the program. The launcher puts them where the host takes options. */
  args: string[];
  /** To be loaded, with their tools allowed, at every level. The one named `agentbridge` is ours. */
  servers: Record<string, McpServer>;
  /** The shell commands that an `edit` run may use without asking, each with any further arguments. */
  commands: string[];
  /** What a run below `full` must not read, as far as its host can be told so. */
  secretFiles: string[];
  /** Set if its shell must be able to write the board at the `edit` level. */
  dataFolder?: string;
  /** Set at `edit`, for a launcher with `hasSandbox`, `sandboxPrograms` or `confinesChecks`. */
  confinement?: Confinement;
}

export interface Confinement {
  /** Our own files and folders, which stay unwritable whatever the host's settings grant. */
  locked: string[];
  /** All that the host's sandbox needs is there. */
  isAvailable: boolean;
  /** Where it is not: the task's checks, if our own sandbox can run them. Each gives the words that do so. */
  checks?: Map<string, () => string[]>;
}

/** A file or a folder of a repository's settings. */
export interface RepositorySetting {
  folder: string;
  /** From that folder, with forward slashes. */
  name: string;
  state: "harmless" | "approved" | "waiting";
  /** What it holds, if it is JSON or TOML. */
  settings?: unknown;
  /** The entries in it that `agentbridge setup` has written. */
  ours: { path: (string | number)[]; value: unknown }[];
}

export interface Image {
  name: string;
  mediaType: string;
  data: Buffer;
}

export interface McpServer {
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface Endpoint {
  /** As the user wrote it: with or without `/v1`. */
  url: string;
  api: "openai" | "anthropic";
  /** The variable in the run's environment that holds the key. */
  keyVariable?: string;
}

export interface LaunchContext {
  /** Set off at a deadline, a cancel or a refusal that is not worth waiting out. Processes are then ended for you. */
  signal: AbortSignal;
  emit(event: AgentEvent): void;
  /** Starts the agent's program under supervision. Its output goes to the run's log. */
  start(spec: ProcessSpec): AgentProcess;
  /** Writes a file that no sandboxed agent can change and that goes with the run. Returns its path. */
  file(name: string, content: string | Buffer): string;
  /** For a launcher without a process: what it has received. */
  log(text: string): void;
  /** Asks the person, and notes a denial for the result. It never rejects, and denies once `signal` is set off. */
  askPermission(request: PermissionRequest): Promise<Permission>;
  /** For a host that takes a message in mid-turn. `tell` resolves to whether the host has shown that it took the text. */
  listen(tell: (text: string) => Promise<boolean>): void;
}

/** Something that the run's level does not allow, as its host has asked for it. */
export interface PermissionRequest {
  /** The host's name for the tool. */
  tool: string;
  kind: "command" | "path" | "other";
  /** Exactly what would be done: the whole command, the paths, or else the tool's input as JSON. */
  subject: string;
  /** Where a command would run, if the host says. */
  cwd?: string;
  /** The agent's or the host's own words. */
  reason?: string;
}

/** `message` is for the agent to read. */
export type Permission = { isAllowed: true } | { isAllowed: false; message: string };

export interface ProcessSpec {
  args: string[];
  /** Added to `request.env`. */
  env?: Record<string, string>;
  /** Written and then closed. If absent, stdin stays open for `send`. */
  stdin?: string;
  /** Gets each line of stdout that is a JSON object of up to 4 Mi characters. If it throws, the line is skipped. */
  onMessage?(message: Record<string, unknown>): void;
  /** Set if a message, in either direction, has a `Content-Length` header in place of a line break. */
  isFramed?: true;
  /** Whether a message is kept out of the run's log, which every agent can read. */
  isPrivate?(message: Record<string, unknown>): boolean;
  /** Gets stdout as it comes, for a program that prints plain text. */
  onText?(text: string): void;
  /** Gets each line of stderr, for a host that reports its retries only there. */
  onComplaint?(line: string): void;
  /** Called when the run is stopped. The process is ended once this has resolved, or after two seconds. */
  beforeStop?(): Promise<unknown> | undefined;
}

export interface AgentProcess {
  /** Writes one line of JSON to its stdin. */
  send(message: unknown): void;
  /** Closes its stdin, and leaves it to finish. */
  endInput(): void;
  /** For a server whose work is done: closes its stdin, and ends it if it stays. */
  dismiss(): void;
  /** Rejects if it could not start. */
  ended: Promise<Exit>;
}

export interface Exit {
  /** Null if a signal ended it. */
  code: number | null;
  /** The end of its stderr, and of the lines on stdout that were no messages. */
  tail: string;
}

/** What a launcher makes of its agent's output. */
export type AgentEvent =
  | { type: "session"; sessionId?: string; model?: string }
  /** A piece of what it says, to be joined with no separator. */
  | { type: "text" | "thinking"; text: string }
  /** As soon as a call is known of, since a run that has used tools may not be repeated. */
  | { type: "tool"; id?: string; name: string; input?: unknown }
  | { type: "tool_result"; id?: string; isError?: boolean; output?: string }
  | { type: "denied"; name: string; input?: unknown }
  /** The totals of this launch so far. A figure that is left out keeps its last value. */
  | { type: "usage"; usage: Usage }
  /** Any of the account's windows, as they stand now. */
  | { type: "quota"; windows: QuotaWindow[] }
  /** After each request of the main conversation, if the host tells. A `window` that is left out keeps its last value. */
  | ({ type: "context" } & ContextSize)
  /** The host has met this, and will try again. */
  | ({ type: "retry" } & Trouble)
  /** It has given up. Of `error` and `answer`, the last one counts. */
  | ({ type: "error" } & Trouble)
  /** It has finished well. Without `text`, the answer is what it has said since its last tool call. */
  | { type: "answer"; text?: string };

export interface Trouble {
  code: "NOT_LOGGED_IN" | "RATE_LIMITED" | "BAD_OPTION" | "AGENT_FAILED";
  message: string;
  retryAfterMs?: number;
}
