import { RUN_ENDINGS, RUN_ERROR_CODES } from "../board/model/run.ts";
import { USAGE_FIELDS } from "../board/model/usage.ts";
import { contextSize, level } from "./common.ts";
import type { Fields } from "./schema.ts";
import {
  amount,
  anything,
  boolean,
  described,
  either,
  list,
  maybe,
  nullable,
  number,
  object,
  oneOf,
  optional,
  type Schema,
  text,
  texts,
  time,
  type ValueOf,
  whole,
} from "./schema.ts";

export const Usage = described(
  "Null for what the agent does not report",
  object({
    inputTokens: amount,
    outputTokens: amount,
    cachedTokens: amount,
    costUsd: amount,
    isCostPartial: optional(
      described("Some of the work has no known cost, so costUsd is the least that it can be", boolean),
    ),
  }),
);

export const RunFailure = object({
  code: described("A refusal may also have a code of the board's, such as NOT_ALLOWED or UNKNOWN_AGENT", text),
  message: text,
  next: text,
  tail: described("The end of its output", text),
  retryAfterMs: amount,
});

const runStatuses = ["queued", "running", ...RUN_ENDINGS] as const;
const outline = {
  ok: boolean,
  taskId: maybe,
  truncated: described("The answer was over 512 KiB. The log has the rest", boolean),
  leftOut: optional(described("The repository's settings that it went without, as they are not approved", texts)),
  denied: optional(described("The calls that it was denied", texts)),
  sessionId: maybe,
  model: maybe,
  durationMs: described("From the asking to the end, with any wait in the queue", number),
  workedMs: described("How long its agents were at work; null if none began, or it was lost", amount),
  attempts: described("Launches, with those of repairs and fallbacks", whole),
  fallback: nullable(
    object({ from: text, to: text, failures: list(object({ agent: text, code: text, message: text })) }),
  ),
  worktree: described(
    "Set if the run has left changes in a checkout of its own",
    nullable(object({ path: text, files: texts, patch: maybe, notInPatch: texts })),
  ),
  usage: Usage,
  error: optional(RunFailure),
};

/** What `ask` gives, also when it is refused. */
export const RunResult = object({
  ...outline,
  runId: described("Null if it was refused, and nothing was stored", maybe),
  status: oneOf([...runStatuses, "refused"]),
  agent: described("The one that it ended with", maybe),
  text,
  data: anything,
});

export const RunSummary = object({
  ...outline,
  runId: text,
  status: oneOf(runStatuses),
  agent: text,
  taskIds: texts,
  kind: oneOf(["asked", "woken"]),
  from: maybe,
  subject: maybe,
  taskSubject: optional(described("That of the first task that it was woken for, until that is archived", text)),
  project: maybe,
  cwd: text,
  permissions: level,
  parent: maybe,
  takenOverFrom: described("The agent whose task it was woken for, as that one's fallback", maybe),
  createdAt: time,
  endedAt: nullable(time),
  suspended: boolean,
  asking: described("It waits for the person to allow or deny something", boolean),
  account: maybe,
  machine: maybe,
  context: contextSize,
});

export type RunTreeValue = ValueOf<typeof RunSummary> & { totalUsage: ValueOf<typeof Usage>; children: RunTreeValue[] };
const subtree: Schema<RunTreeValue> = { ref: "RunTree" };
export const RunTree = object({ ...RunSummary.properties, totalUsage: Usage, children: list(subtree) });

const artifacts = list(object({ name: text, path: text, bytes: whole }));
export const Run = object({
  ...RunTree.properties,
  text,
  data: anything,
  artifacts,
  kept: boolean,
  leftTo: described("The fallback that got the task which this woken run left", maybe),
});
export const Runs = object({ runs: list(RunSummary), total: whole, more: boolean });
export const Artifacts = object({ artifacts, total: whole });

const figures = { runs: whole, completed: whole, failed: whole, canceled: whole, fallbacks: whole, medianMs: amount };
const Figures = object({ ...figures, peakContextPercent: amount, usage: Usage });
const byAgent = { agents: list(object({ ...Figures.properties, agent: text })), total: Figures };
export const Stats = object({
  ...byAgent,
  periods: described("Oldest first; only those with runs", list(object({ start: time, ...byAgent }))),
});

const errorCode = oneOf(RUN_ERROR_CODES);
const event = <const Type extends string, Of extends Fields>(types: Type[], fields: Of) =>
  object({ type: oneOf(types), ...fields });

/** What `run` gives before the result. */
export const RunProgress = either(
  event(["start"], { runId: text, agent: text, model: optional(text), attempt: whole }),
  event(["session"], { sessionId: optional(text), model: optional(text) }),
  event(["text", "thinking"], { text }),
  event(["tool"], { id: optional(text), name: text, input: optional(anything) }),
  event(["tool_result"], { id: optional(text), isError: optional(boolean), output: optional(text) }),
  event(["denied"], { name: text, input: optional(anything) }),
  event(["usage"], { usage: object(Object.fromEntries(USAGE_FIELDS.map((name) => [name, optional(amount)]))) }),
  event(["quota"], { windows: list(object({ name: text, usedPercent: number, resetsAt: optional(text) })) }),
  event(["context"], { tokens: number, window: optional(number) }),
  event(["retry", "error"], { code: errorCode, message: text, retryAfterMs: optional(number) }),
  event(["repair"], { message: text }),
  event(["fallback"], { from: text, to: text, code: errorCode, message: text }),
  event(["truncated"], {}),
);

export type RunResultJson = ValueOf<typeof RunResult>;
export type RunFailureJson = ValueOf<typeof RunFailure>;
export type UsageJson = ValueOf<typeof Usage>;
