import {
  amount,
  count,
  id,
  listOf,
  maybe,
  maybeAmount,
  maybeFlag,
  maybeText,
  maybeTexts,
  maybeTime,
  oneOf,
  onlyTrue,
  orElse,
  type Reader,
  type Shape,
  shaped,
  share,
  text,
  texts,
  time,
  where,
} from "../../base/shapes.ts";
import type { ContextSize } from "../model/meters.ts";
import {
  isRunId,
  type Job,
  type Route,
  RUN_ENDINGS,
  RUN_ERROR_CODES,
  type Run,
  type RunEnd,
  type RunError,
  type Try,
} from "../model/run.ts";
import { ROUTE, RUN_OPTIONS } from "../model/run-options.ts";
import { DETAILS } from "../model/task-details.ts";
import { processId } from "./processes.ts";
import { hold, keptText, level, NOTICE_REF, usage } from "./tasks.ts";

export const runId = where<string>(isRunId);
export const context = shaped<ContextSize>({ tokens: share, window: maybe(share) });

const errorCode = oneOf(RUN_ERROR_CODES);
const error = maybe(shaped<RunError>({ code: errorCode, message: text, retryAfterMs: maybeAmount, tail: maybeText }));
export const tried = shaped<Try>(() => ({
  agent: text,
  model: maybeText,
  account: maybeText,
  launches: amount,
  durationMs: amount,
  usage,
  leftOut: maybe(listOf(text)),
  denied: maybe(listOf(text)),
  error,
}));

export const RUN_END: Shape<RunEnd> = {
  status: oneOf(RUN_ENDINGS),
  last: maybe(tried),
  error,
  isCut: maybeFlag,
  sessionUsage: maybe(usage),
  worktree: maybe(shaped({ path: text, files: texts, patch: maybeText, notInPatch: maybeTexts })),
};

function job<Words>(words: Reader<Words>): Reader<Job<Words>> {
  return shaped<Job<Words>>(() => ({
    ...RUN_OPTIONS,
    task: id,
    from: text,
    subject: text,
    routes: listOf(shaped<Route>(ROUTE), 1),
    fallbackOn: listOf(errorCode),
    cwd: text,
    nesting: amount,
    harness: maybeText,
    systemPrompt: maybe(words),
    schema: maybe(words),
    attachments: maybe(shaped({ folder: text, files: listOf(shaped({ name: text, mediaType: text })) })),
    session: maybe(shaped({ id: text, isFork: maybeFlag })),
    isEphemeral: maybeFlag,
    toolsets: maybeTexts,
    timeoutSeconds: maybeAmount,
    quotaWaitSeconds: maybeAmount,
    deniesAtOnce: onlyTrue,
  }));
}

const runFields = (): Shape<Omit<Run, "job">> => ({
  id: runId,
  agent: text,
  project: text,
  workTree: text,
  permissions: level,
  chain: text,
  depth: orElse(count, 1),
  items: listOf(shaped(NOTICE_REF)),
  parent: maybe(runId),
  children: maybe(listOf(runId)),
  delegated: maybe(usage),
  createdAt: maybeTime,
  queued: onlyTrue,
  hold,
  queuedAt: maybe(count),
  options: DETAILS.options,
  isReview: onlyTrue,
  unattended: onlyTrue,
  supervisor: maybe(processId),
  launched: maybe(shaped({ folder: text, level })),
  conversation: maybeText,
  listens: onlyTrue,
  machine: maybeText,
  tries: maybe(listOf(tried)),
  takenOverFrom: maybeText,
  workingSince: maybeTime,
  namedFiles: maybeTexts,
  context: maybe(context),
  peakPercent: maybeAmount,
  asking: maybe(shaped({ task: id, since: time })),
  waitedMs: maybeAmount,
  canceled: maybeText,
  end: maybe(shaped(() => ({ ...RUN_END, at: time, summary: text, answer: maybe(keptText) }))),
});

export const startedRun = shaped<Run<string>>(() => ({ ...runFields(), job: maybe(job(text)) }));
export const storedRun = shaped<Run>(() => ({ ...runFields(), job: maybe(job(keptText)) }));
