// The package's public types. The build copies this file, so it imports nothing.

export type Level = "read-only" | "plan" | "edit" | "full";

export type RunErrorCode =
  | "NOT_INSTALLED"
  | "NOT_LOGGED_IN"
  | "RATE_LIMITED"
  | "TIMEOUT"
  | "ABORTED"
  | "BAD_OPTION"
  | "SCHEMA_VALIDATION_FAILED"
  | "AGENT_FAILED";

/** Who is calling, and from where. By default, as for the CLI in this process's folder. */
export interface BoardOptions {
  as?: string;
  project?: string;
  cwd?: string;
  /** Gets what the CLI would print on stderr. */
  onWarning?(message: string): void;
}

export interface RunOptions extends BoardOptions {
  model?: string;
  effort?: string;
  /** `read-only` by default. */
  permissions?: Level;
  timeoutSeconds?: number;
  systemPrompt?: string;
  /** A JSON Schema, which `data` then fits. */
  schema?: object;
  /** Paths of text files and images. */
  attach?: string[];
  offline?: boolean;
  /** A `runId` or a `sessionId` to continue. */
  session?: string;
  fork?: boolean;
  ephemeral?: boolean;
  /** Each is `agent` or `agent:model`. */
  fallback?: string[];
  fallbackOn?: Exclude<RunErrorCode, "ABORTED">[];
  worktree?: boolean;
  /** Of agentbridge's MCP server. With `runs`, the agent can ask others. */
  toolsets?: string[];
  harness?: string;
  /** In US dollars. */
  maxCost?: number;
  maxTokens?: number;
  maxTimeSeconds?: number;
  /** One of the host's profiles. No fallback gets it. */
  account?: string;
  /** For each agent that does not have its own, as in `codex@20`. */
  minRemainingPercent?: number;
  waitForQuota?: boolean;
  maxQuotaWaitSeconds?: number;
  /** More arguments for the agent's program. They are not stored, and no fallback gets them. */
  args?: string[];
  /** Likewise. */
  mcpServers?: Record<string, { command: string; args?: string[]; env?: Record<string, string> }>;
  /** Cancels the run, which then ends with `ABORTED`. */
  signal?: AbortSignal;
}

/** Null for what the agent does not report. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  cachedTokens: number | null;
  costUsd: number | null;
}

export interface RunFailure {
  /** A refusal may also have a code of the board's, such as `NOT_ALLOWED` or `UNKNOWN_AGENT`. */
  code: RunErrorCode | (string & {});
  message: string;
  next: string;
  /** The end of its output. */
  tail: string;
  retryAfterMs: number | null;
}

export interface RunResult<Data = unknown> {
  ok: boolean;
  /** Null if it was refused, and nothing was stored. */
  runId: string | null;
  taskId: string | null;
  status: "queued" | "running" | "completed" | "failed" | "canceled" | "lost" | "refused";
  /** The one that it ended with. */
  agent: string | null;
  text: string;
  /** The answer was over 512 KiB. The log has the rest. */
  truncated: boolean;
  /** The repository's settings that it went without, as they are not approved. Absent if there are none. */
  leftOut?: string[];
  data: Data | null;
  sessionId: string | null;
  model: string | null;
  usage: Usage;
  durationMs: number;
  /** Launches, with those of repairs and fallbacks. */
  attempts: number;
  fallback: { from: string; to: string; failures: { agent: string; code: string; message: string }[] } | null;
  /** Set if the run has left changes in a checkout of its own. */
  worktree: { path: string; files: string[]; patch: string | null; notInPatch: string[] } | null;
  error?: RunFailure;
}

/** More kinds may come. The last event is always the `result`. */
export type RunEvent<Data = unknown> =
  | { type: "start"; runId: string; agent: string; model?: string; attempt: number }
  | { type: "session"; sessionId?: string; model?: string }
  | { type: "text" | "thinking"; text: string }
  | { type: "tool"; id?: string; name: string; input?: unknown }
  | { type: "tool_result"; id?: string; isError?: boolean; output?: string }
  | { type: "denied"; name: string; input?: unknown }
  | { type: "usage"; usage: Partial<Usage> }
  | { type: "quota"; windows: { name: string; usedPercent: number; resetsAt?: string }[] }
  | { type: "context"; tokens: number; window?: number }
  | { type: "retry" | "error"; code: RunErrorCode; message: string; retryAfterMs?: number }
  | { type: "repair"; message: string }
  | { type: "fallback"; from: string; to: string; code: RunErrorCode; message: string }
  | { type: "truncated" }
  | ({ type: "result" } & RunResult<Data>);

/** As `show --json` prints it, of which these are the main fields. */
export interface Task {
  id: string;
  status:
    | "pending"
    | "working"
    | "input_required"
    | "review_requested"
    | "changes_requested"
    | "completed"
    | "failed"
    | "canceled";
  subject: string;
  body: string;
  from: string;
  to: string | null;
  project: string | null;
  result: string | null;
  runId: string | null;
  createdAt: string;
  updatedAt: string;
  thread: { kind: string; by: string; at: string; body: string }[];
}

export interface SendOptions {
  subject: string;
  to?: string;
  body?: string;
  files?: string[];
  skill?: string;
  priority?: "normal" | "urgent" | "blocker";
  after?: string[];
  reviewer?: string;
  permissions?: Level;
  key?: string;
  /** True by default. */
  wake?: boolean;
}

export type Action =
  | "claim"
  | "question"
  | "answer"
  | "review"
  | "approve"
  | "changes"
  | "done"
  | "fail"
  | "release"
  | "cancel"
  | "reassign"
  | "reopen"
  | "comment";

/** It holds nothing open. A refusal rejects with an error that has the CLI's `code` and `next`. */
export interface Board {
  send(task: SendOptions): Promise<Task>;
  show(id: string): Promise<Task>;
  /** The tasks that the caller has to act on, or has not seen. */
  inbox(): Promise<Task[]>;
  /** One step of the lifecycle. `body` is its text, such as the result. */
  update(id: string, action: Action, details?: { body?: string; to?: string; reviewer?: string }): Promise<Task>;
  /** Until the task closes or needs the caller. */
  wait(id: string, options?: { timeoutSeconds?: number; signal?: AbortSignal }): Promise<Task>;
  /** What the board has of a run, for checking an answer that somebody has passed on. */
  showRun(runId: string): Promise<RunResult>;
}

export function openBoard(options?: BoardOptions): Board;

/** `agent` is a name, or `name:model`. A failure or a refusal is a result with `ok: false`, not a rejection. */
export function ask<Data = unknown>(agent: string, prompt: string, options?: RunOptions): Promise<RunResult<Data>>;

/** The same as events. It starts with the loop, and leaving the loop early cancels it. */
export function run<Data = unknown>(agent: string, prompt: string, options?: RunOptions): AsyncIterable<RunEvent<Data>>;

/** One result for each agent, in their order. If one is refused, all are. */
export function fanout<Data = unknown>(
  agents: string[],
  prompt: string,
  options?: RunOptions,
): Promise<RunResult<Data>[]>;

/** The first answer, once the others have been canceled. If nobody answers, the first agent's failure. */
export function race<Data = unknown>(agents: string[], prompt: string, options?: RunOptions): Promise<RunResult<Data>>;
