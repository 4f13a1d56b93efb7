// What the API answers with. The OpenAPI document and the dashboard's types are both made from these.
import * as z from "zod";
import { POST_KINDS } from "../board/model/post.ts";
import { RUN_ENDINGS } from "../board/model/run.ts";
import { CAUSES, LEVELS, PRIORITIES, STATUSES } from "../board/model/task.ts";

const text = z.string();
const texts = z.array(text);
const maybe = text.nullable();
const time = z.iso.datetime();
const total = z.int();
const status = z.enum(STATUSES);
const priority = z.enum(PRIORITIES);
const level = z.enum(LEVELS);

const amount = z.number().nullable();
const context = z
  .object({ tokens: z.number(), window: amount, percent: amount })
  .nullable()
  .describe("How full its session is");

export const Failure = z.object({ error: z.object({ code: text, message: text, next: text }) });

export const Me = z.object({
  name: text,
  project: maybe.describe("That of the server's folder, or the one that it was started with"),
  readOnly: z.boolean(),
  ceiling: level,
  context: z.object({ warnPercent: total, compactPercent: total.optional(), hardPercent: total.optional() }),
  version: text,
  projects: z.array(z.object({ name: text, root: text, open: total })),
});

const attempt = z.object({ channel: text, outcome: text, at: time, to: text, detail: text.optional() });
const delivery = z.object({
  status: z.enum(["queued", "wake_launched", "acknowledged", "unavailable", "failed"]),
  waiting: z.array(z.object({ kind: text, to: maybe, status: text, reason: text.optional() })),
});

export const TaskSummary = z.object({
  ...{ id: text, status, subject: text, from: text, to: maybe, project: maybe, priority, permissions: level },
  ...{ files: texts, after: texts, blockedBy: texts, skill: maybe, reviewer: maybe, key: maybe },
  ...{ runId: maybe, workflowId: maybe, result: maybe, changedFiles: texts, createdAt: time, updatedAt: time },
  holder: z.object({ name: text, session: maybe }).nullable(),
  origin: z.object({ source: text, id: text, details: z.record(text, text) }).nullable(),
  delivery,
});

export const Task = TaskSummary.extend({
  body: text,
  thread: z.array(z.object({ kind: text, by: text, at: time, body: text })),
  delivery: delivery.extend({ attempts: z.array(attempt) }),
  dependencies: z.array(
    z.object({ id: text, status, subject: text, to: maybe, project: maybe, result: maybe, changedFiles: texts }),
  ),
  code: z
    .looseObject({ workTree: text, commit: maybe, files: z.array(z.looseObject({ path: text, change: text })) })
    .nullable()
    .describe("What was handed in"),
});

export const Tasks = z.object({ tasks: z.array(TaskSummary), total });

export const Why = TaskSummary.extend({
  delivery: Task.shape.delivery,
  waitingFor: maybe,
  oversight: z
    .object({
      who: maybe,
      cause: z.enum([...CAUSES, "persons_turn"]),
      personHearsBy: time.nullable(),
      personToldAt: time.nullable(),
    })
    .nullable()
    .describe("Who must act on an open task, and when the person hears if they do not"),
  reason: text,
  next: text,
  actions: texts.describe("The steps that the caller may take now"),
});

export const Board = z.object({ lanes: z.array(z.object({ status, total, tasks: z.array(TaskSummary) })) });

const post = { id: text, kind: z.enum(POST_KINDS), from: text, project: maybe, createdAt: time };
const addressed = {
  recipients: z.array(
    z.object({
      name: text,
      status: z.enum(["queued", "told", "seen", "acknowledged"]),
      seenAt: time.nullable(),
      acknowledgedAt: time.nullable(),
    }),
  ),
  attempts: z.array(attempt),
};
const closed = z.object({ how: text, by: text, at: time }).nullable();

export const Guidance = z.object({
  ...{ ...post, ...addressed, to: text, priority, directive: text, closed },
  ...{ questions: texts, approvals: texts, replaces: texts, acknowledgedBy: texts },
});
export const Checkpoint = z.object({
  ...{ ...post, ...addressed, summary: text, findings: maybe, next: maybe, blocker: maybe, closed },
  ...{ tags: texts, answers: texts, task: maybe, flag: maybe },
  answered: z
    .array(z.object({ guidance: maybe, number: z.int().nullable(), question: maybe, answer: text }))
    .describe("Each answer with its question, which is null if nothing had been asked"),
});
export const Message = z.object({ ...post, ...addressed, to: text, priority, body: text });
export const GuidanceList = z.object({ guidance: z.array(Guidance), total });
export const Checkpoints = z.object({ checkpoints: z.array(Checkpoint), total });
export const Messages = z.object({ messages: z.array(Message), total });

export const Need = z.object({
  kind: z.enum(["question", "approval", "blocker", "stalled", "failure", "task", "message"]),
  id: text.describe("A task's, or for a blocker or a message, a post's"),
  subject: text,
  text: text.describe("The start of the question, the request, the blocker or the reason"),
  by: text,
  waitingFor: maybe,
  project: maybe,
  priority,
  at: time,
  isYours: z.boolean().describe("False where an agent is asked, and the person may step in"),
  workflowId: maybe,
  actions: texts.describe("The task's steps that settle it, or `wake`, `guide`, `message` and `dismiss`"),
});
export const Needs = z.object({ needs: z.array(Need), total, yours: total });

const standing = {
  state: z.enum(["busy", "idle", "away"]),
  seenAt: time.nullable(),
  working: texts,
  reach: z.array(z.enum(["hook", "wake", "launch", "notification"])),
};
export const Agent = z.object({
  ...{ ...standing, name: text, skills: texts, strengths: maybe, coordinates: z.boolean(), waiting: total },
  sessions: z.array(z.object({ ...standing, id: text, host: maybe, project: maybe, context })),
});
export const Agents = z.object({ agents: z.array(Agent), total });
export const Providers = z.object({
  providers: z.array(z.looseObject({ name: text, kind: text, installed: z.boolean(), verified: z.boolean() })),
  total,
});

export const Activity = z.object({
  ...{ seq: total, at: time, by: text, type: text, action: text.optional(), status: status.optional() },
  ...{ task: maybe, post: maybe, project: maybe, summary: text },
});
export const Activities = z.object({ entries: z.array(Activity), total, more: z.boolean() });

export const Hit = z.object({
  ...{ id: text, kind: text, status: maybe, title: text, from: text, to: maybe, project: maybe },
  ...{ updatedAt: time, field: text, snippet: text },
});
export const Hits = z.object({ hits: z.array(Hit), total });

const usage = z.object({ inputTokens: amount, outputTokens: amount, cachedTokens: amount, costUsd: amount });

export const RunSummary = z.object({
  ...{ ok: z.boolean(), runId: text, taskId: maybe, taskIds: texts, agent: text, model: maybe, sessionId: maybe },
  ...{ kind: z.enum(["asked", "woken"]), from: maybe, subject: maybe, project: maybe, cwd: text, permissions: level },
  ...{ parent: maybe, createdAt: time, endedAt: time.nullable(), durationMs: z.number(), attempts: total, usage },
  suspended: z.boolean(),
  status: z.enum(["queued", "running", ...RUN_ENDINGS]),
  ...{ truncated: z.boolean(), leftOut: z.optional(z.array(z.string())), account: maybe, machine: maybe, context },
  fallback: z
    .object({ from: text, to: text, failures: z.array(z.object({ agent: text, code: text, message: text })) })
    .nullable(),
  worktree: z.object({ path: text, files: texts, patch: maybe, notInPatch: texts }).nullable(),
  error: z.object({ code: text, message: text, next: text, tail: text, retryAfterMs: amount }).optional(),
});
export const RunTree = RunSummary.extend({
  totalUsage: usage,
  get children() {
    return z.array(RunTree);
  },
});
const artifacts = z.array(z.object({ name: text, path: text, bytes: total }));
export const Run = RunTree.extend({ text, data: z.unknown(), artifacts, kept: z.boolean() });
export const Runs = z.object({ runs: z.array(RunSummary), total, more: z.boolean() });
export const Artifacts = z.object({ artifacts, total });

const figures = { runs: total, completed: total, failed: total, canceled: total, fallbacks: total, medianMs: amount };
const Figures = z.object({ ...figures, peakContextPercent: amount, usage });
const byAgent = { agents: z.array(Figures.extend({ agent: text })), total: Figures };
export const Stats = z.object({
  ...byAgent,
  periods: z.array(z.object({ start: time, ...byAgent })).describe("Oldest first; only those with runs"),
});

export const Quotas = z.object({
  quotas: z.array(
    z.object({
      ...{ agent: text, account: maybe, remainingPercent: amount, resetsAt: maybe, coolUntil: maybe, problem: maybe },
      status: z.enum(["known", "stale", "unknown"]),
      reader: maybe.describe("Where its host publishes it, if anywhere"),
      windows: z.array(
        z.object({
          name: text,
          usedPercent: z.number(),
          remainingPercent: z.number(),
          resetsAt: maybe,
          readAt: time,
          source: text,
        }),
      ),
    }),
  ),
  total,
});

export const WorkflowSummary = z.object({
  ...{ ok: z.boolean(), workflowId: text, name: text, status, subject: text, from: text, project: maybe },
  ...{ createdAt: time, updatedAt: time },
});
export const Workflow = WorkflowSummary.extend({
  result: maybe,
  error: z.object({ code: text, message: text }).optional(),
  interrupted: z.boolean().describe("The process that ran it has gone, so it has to be resumed"),
  steps: z.array(
    z.object({
      ...{ id: text, taskId: text, agent: maybe, runId: maybe, result: maybe },
      status: z.enum([...STATUSES, "waiting", "skipped"]),
      after: texts.describe("Task ids"),
    }),
  ),
});
const scope = z.enum(["user", "built-in", "project"]);
export const Workflows = z.object({
  available: z.array(z.object({ name: text, path: text, scope, description: text })),
  workflows: z.array(WorkflowSummary),
  total,
});
export const Outline = z.object({
  name: text,
  description: text,
  usesTask: z.boolean(),
  inputs: z.array(z.object({ name: text, description: text, list: z.boolean(), default: texts.nullable() })),
  steps: z.array(
    z.object({
      ...{ id: text, agent: maybe, after: texts.describe("Step ids"), loopTo: maybe },
      kind: z.enum(["prompt", "run", "approval", "vote"]),
    }),
  ),
});
/** A file with a mistake has a `problem` in place of its outline. */
export const Verdict = z.object({
  outline: Outline.nullable(),
  problem: z.object({ line: total.nullable(), message: text, next: text }).nullable(),
});
export const WorkflowFile = Verdict.extend({
  ...{ name: text, path: text, scope, format: z.enum(["yaml", "json", "toon"]), text },
  version: text.describe("To be sent back with a change, so that nobody's edit is overwritten"),
});

/** The data of a `change` event: one commit. */
const Change = z.object({
  seq: total,
  entries: z.array(Activity),
  more: z.boolean().describe("It has more entries than these"),
});

export const ROUTE_SHAPES = {
  ...{ Failure, Me, TaskSummary, Task, Tasks, Why, Board, Guidance, Checkpoint, Message, GuidanceList, Checkpoints },
  ...{ Messages, Need, Needs, Agent, Agents, Providers, Activity, Activities, Hit, Hits, RunSummary, RunTree, Run },
  Quotas,
  ...{ Runs, Artifacts, Stats, WorkflowSummary, Workflow, Workflows, Outline, Verdict, WorkflowFile, Change },
};

/** Such as `Shape<"Task">`. */
export type Shape<Name extends keyof typeof ROUTE_SHAPES> = z.infer<(typeof ROUTE_SHAPES)[Name]>;
