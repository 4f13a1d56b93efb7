import { quoted, type Text } from "../../base/text.ts";
import type { NoticeRef } from "./board.ts";
import type { ContextSize } from "./meters.ts";
import type { RunOptions } from "./run-options.ts";
import type { Hold, Level } from "./task.ts";
import { asPart, sumUsage, type Usage } from "./usage.ts";
import { WORKFLOW } from "./workflow.ts";

export const RUN_ERROR_CODES = [
  "NOT_INSTALLED",
  "NOT_LOGGED_IN",
  "RATE_LIMITED",
  "TIMEOUT",
  "ABORTED",
  "BAD_OPTION",
  "SCHEMA_VALIDATION_FAILED",
  "AGENT_FAILED",
] as const;
export type RunErrorCode = (typeof RUN_ERROR_CODES)[number];

export const RUN_ENDINGS = ["completed", "failed", "canceled", "lost"] as const;
export type RunStatus = "queued" | "running" | (typeof RUN_ENDINGS)[number];

/** An agent at work without a window: woken for `items`, or asked to do a `job`. Its id is also that of its session. */
export interface Run<Words = Text> {
  id: string;
  agent: string;
  /** Empty outside any. */
  project: string;
  workTree: string;
  /** The level that was asked for. For a woken run, the ceiling may have lowered the real one. */
  permissions: Level;
  chain: string;
  /** How many woken agents its work has passed through, itself included. */
  depth: number;
  items: NoticeRef[];
  job?: Job<Words>;
  /** Those of the one task that it was woken for. A job has its own. */
  options?: RunOptions;
  /** Its worktree is a copy of what that task has handed in, and goes when it ends. */
  isReview?: true;
  /** The run that asked for it. */
  parent?: string;
  children?: string[];
  /** What its children have used, which counts against its budget. */
  delegated?: Usage;
  createdAt?: string;
  /** It waits for its turn. */
  queued?: true;
  /** It is queued until a pause or the day's budget lets it go on. Its supervisor goes by the settings, not by this. */
  hold?: Hold;
  /** The commit from which it has waited, if that is later than the one that its id is made from. */
  queuedAt?: number;
  /** Whoever asked could not launch it, or its task waits for others, so a courier takes it once it can begin. */
  unattended?: true;
  supervisor?: ProcessId;
  /** Where and at which level it really runs, once it does. */
  launched?: { folder: string; level: Level };
  /** The host's own id for the conversation, once known. */
  conversation?: string;
  /** Its host takes messages while it works. */
  listens?: true;
  /** Set if it is on another, which has its output too. */
  machine?: string;
  /** The agents that it has left behind, for a fallback. */
  tries?: Try[];
  /** The agent whose task it was woken for, as that one's fallback. */
  takenOverFrom?: string;
  /** When its present agent was first launched. */
  workingSince?: string;
  /** Those that it has named with `--files`. */
  namedFiles?: string[];
  /** How full its session is, and the fullest that it has been. */
  context?: ContextSize;
  peakPercent?: number;
  /** It waits for the person to allow or deny something. What that is, the journal does not say. */
  asking?: { task: string; since: string };
  /** How long it has waited so before, which no budget counts. */
  waitedMs?: number;
  /** Why it is to stop. */
  canceled?: string;
  end?: RunEnd & { at: string; summary: string; answer?: Text };
}

export interface ProcessId {
  pid: number;
  /** The process table in which `pid` means anything. */
  pidSpace: string;
  /** Tells it from a later process with that pid, also after a reboot. Absent where the system does not say. */
  birth?: string;
}

/** How a task is to be done by a run whose final text completes it. It is read from the journal, and so not trusted. */
export interface Job<Words = Text> extends RunOptions {
  task: string;
  from: string;
  subject: string;
  routes: Route[];
  fallbackOn: RunErrorCode[];
  cwd: string;
  /** 1 if no run asked for it. */
  nesting: number;
  harness?: string;
  systemPrompt?: Words;
  /** A JSON Schema, as JSON. */
  schema?: Words;
  attachments?: Attachments;
  session?: { id: string; isFork?: boolean };
  isEphemeral?: boolean;
  /** Of our own MCP server. */
  toolsets?: string[];
  timeoutSeconds?: number;
  /** It waits this long for one of its routes to have the quota that it asks for. */
  quotaWaitSeconds?: number;
  /** A program waits for its answer, so it does not wait for the person. */
  deniesAtOnce?: true;
}

export interface Route {
  agent: string;
  model?: string;
  /** One of its host's profiles, in place of that in use. */
  account?: string;
  /** It is taken only while this much of the agent's quota is known to be left. */
  minRemainingPercent?: number;
}

/** Copies, in a folder under `runs/`, each named by its place in the list. */
export interface Attachments {
  folder: string;
  files: { name: string; mediaType: string }[];
}

export interface Budget {
  costUsd?: number;
  tokens?: number;
  seconds?: number;
}

export interface Spent {
  usage: Usage;
  seconds: number;
}

/** One agent's share of a run. */
export interface Try extends Omit<Route, "minRemainingPercent"> {
  /** More than one if it had to repair its answer. */
  launches: number;
  durationMs: number;
  usage: Usage;
  /** The repository's settings that it was kept from, as the person had not approved them. */
  leftOut?: string[];
  denied?: string[];
  error?: RunError;
}

export interface RunError {
  code: RunErrorCode;
  message: string;
  retryAfterMs?: number;
  tail?: string;
}

export interface RunEnd {
  status: (typeof RUN_ENDINGS)[number];
  /** That of the agent which it ended with. */
  last?: Try;
  error?: RunError;
  /** The answer was over the limit of a text. */
  isCut?: boolean;
  /** What a host that counts by the session reported, for the next run in it to take off. */
  sessionUsage?: Usage;
  /** Only if something in it has changed. */
  worktree?: { path: string; files: string[]; patch?: string; notInPatch?: string[] };
}

export function statusOfRun({ end, queued }: Run): RunStatus {
  return end?.status ?? (queued ? "queued" : "running");
}

export function triesOf({ tries = [], end }: Run): Try[] {
  return end?.last ? [...tries, end.last] : tries;
}

/** How long its agents have been at work, without the wait in the queue. Undefined if none began, or it was lost. */
export function workedMs(run: Run, now: number): number | undefined {
  const { end, workingSince } = run;
  if (end?.status === "lost") return undefined;
  const parts = triesOf(run).flatMap(({ launches, durationMs }) => (launches > 0 ? durationMs : []));
  if (!end && workingSince) parts.push(Math.max(0, now - Date.parse(workingSince)));
  return parts.length > 0 ? parts.reduce((sum, part) => sum + part) : undefined;
}

export function usageOfTry({ agent, launches, usage }: Try): Usage {
  // A workflow's command uses no model.
  return launches > 0 && agent !== WORKFLOW ? asPart(usage) : usage;
}

/** Without its children's. One that is still at work, or was lost, has not said what it has used. */
export function usageOf(run: Run): Usage {
  const isUntold = run.launched && !run.end?.last && run.agent !== WORKFLOW;
  return sumUsage(...triesOf(run).map(usageOfTry), isUntold ? asPart({}) : undefined);
}

/** Completes "It …". */
export function leftOutText(paths: string[]): string {
  const names = paths.map((path) => quoted(path, 300)).join(", ");
  return `went without the repository's settings, since the user has not approved ${names}: \`agentbridge trust\`.`;
}

export function tasksOfRun({ job, items }: Run): string[] {
  return job ? [job.task] : [...new Set(items.map(({ task }) => task))];
}

/** An id ends up in a path. */
export function isRunId(value: unknown): value is string {
  return typeof value === "string" && /^run-[1-9]\d{0,14}$/.test(value);
}
