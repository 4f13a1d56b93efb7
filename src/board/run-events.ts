import { isRunId, type ProcessId, RUN_ENDINGS, RUN_ERROR_CODES, type Run, type RunEnd, type Try } from "./run.ts";
import { id, listOf, maybe, NOTICE, oneOf, type Shape, shaped, text } from "./shapes.ts";
import { LEVELS, type Level } from "./task.ts";
import { USAGE_FIELDS } from "./usage.ts";

export type RunEvent =
  | { type: "run.started"; run: Run<string> }
  | { type: "run.adopted"; run: string; supervisor: ProcessId }
  | { type: "run.admitted"; run: string }
  | { type: "run.launched"; run: string; folder: string; level: Level }
  | { type: "run.identified"; run: string; conversation: string }
  | { type: "run.moved"; run: string; agent: string; left: Try; coolUntil?: string }
  | { type: "run.canceled"; run: string; reason: string }
  | ({ type: "run.ended"; run: string; summary: string; coolUntil?: string } & RunEnd)
  | { type: "run.kept"; run: string; isKept: boolean };

const amount = maybe(Number.isFinite);
const flag = (value: unknown) => typeof value === "boolean";
export const PROCESS_ID = shaped({
  pid: (pid) => Number.isSafeInteger(pid) && Number(pid) > 0,
  pidSpace: text,
  birth: maybe(text),
});
const usage = shaped(Object.fromEntries(USAGE_FIELDS.map((field) => [field, amount])));
const error = maybe(shaped({ code: oneOf(RUN_ERROR_CODES), message: text, retryAfterMs: amount, tail: maybe(text) }));
const ROUTE: Shape = { agent: text, model: maybe(text), account: maybe(text), minRemainingPercent: amount };
const tried = shaped({ ...ROUTE, launches: Number.isFinite, durationMs: Number.isFinite, usage, error });

const JOB: Shape = {
  task: id,
  from: text,
  subject: text,
  routes: (routes) => listOf(shaped(ROUTE))(routes) && (routes as unknown[]).length > 0,
  fallbackOn: listOf(text),
  cwd: text,
  nesting: Number.isFinite,
  effort: maybe(text),
  harness: maybe(text),
  systemPrompt: maybe(text),
  schema: maybe(text),
  attachments: maybe(shaped({ folder: text, files: listOf(shaped({ name: text, mediaType: text })) })),
  session: maybe(shaped({ id: text })),
  toolsets: maybe(listOf(text)),
  timeoutSeconds: amount,
  quotaWaitSeconds: amount,
  budget: maybe(shaped({ costUsd: amount, tokens: amount, seconds: amount })),
};

const RUN: Shape = {
  id: isRunId,
  agent: text,
  project: text,
  workTree: text,
  permissions: oneOf(LEVELS),
  chain: text,
  items: listOf(shaped(NOTICE)),
  job: maybe(shaped(JOB)),
  parent: maybe(isRunId),
  supervisor: maybe(PROCESS_ID),
};

export const RUN_SHAPES: Record<RunEvent["type"], Shape> = {
  "run.started": { run: shaped(RUN) },
  "run.adopted": { run: text, supervisor: PROCESS_ID },
  "run.admitted": { run: text },
  "run.launched": { run: text, folder: text, level: oneOf(LEVELS) },
  "run.identified": { run: text, conversation: text },
  "run.moved": { run: text, agent: text, left: tried },
  "run.canceled": { run: text, reason: text },
  "run.ended": {
    run: text,
    summary: text,
    status: oneOf(RUN_ENDINGS),
    last: maybe(tried),
    error,
    sessionUsage: maybe(usage),
    worktree: maybe(shaped({ path: text, files: listOf(text), patch: maybe(text), notInPatch: maybe(listOf(text)) })),
  },
  "run.kept": { run: isRunId, isKept: flag },
};
