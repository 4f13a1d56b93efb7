import {
  amount,
  BAD,
  count,
  id,
  listOf,
  maybe,
  maybeAmount,
  maybeCount,
  maybeText,
  maybeTexts,
  maybeTime,
  oneOf,
  onlyTrue,
  orElse,
  type Reader,
  recordOf,
  type Shape,
  shaped,
  text,
  textOrNull,
  texts,
  time,
  validTime,
  where,
} from "../../base/shapes.ts";
import type { LongText, Text } from "../../base/text.ts";
import type { NoticeRef } from "../model/board.ts";
import type { Code, CodeNote, HandIn, Override } from "../model/code.ts";
import type { WholeTask } from "../model/import-events.ts";
import {
  type Actor,
  ATTEMPT_CHANNELS,
  ATTEMPT_OUTCOMES,
  type Attempt,
  CAUSES,
  DELIVERY_STATUSES,
  HOLD_REASONS,
  type Hold,
  LEVELS,
  NOTICE_KINDS,
  type Notice,
  type Origin,
  PRIORITIES,
  RESULT_WAYS,
  STATUSES,
  type Task,
  type ThreadEntry,
  type Unmet,
} from "../model/task.ts";
import { DETAILS, type TaskDetails } from "../model/task-details.ts";
import type { Usage } from "../model/usage.ts";
import { type Loop, MAX_STEPS, type StepFacts, type WorkflowFacts } from "../model/workflow.ts";
import { renameOldFields } from "./format-1.ts";
import { CHECK, line, storedLanding } from "./landing.ts";
import { processId } from "./processes.ts";

const step = where<string | number>((value) => typeof value === "string" || typeof value === "number");
const longText = shaped<LongText>({ start: text, seq: count, offset: count, event: count, path: maybe(listOf(step)) });
/** A text, or the start and the address of one that stays in the journal. */
export const keptText: Reader<Text> = (value) => (typeof value === "string" ? value : longText(value));

export const ACTOR: Shape<Actor> = { name: text, session: maybeText };
export const actor = shaped<Actor>(ACTOR);
export const level = oneOf(LEVELS);
export const priority = oneOf(PRIORITIES);
export const status = oneOf(STATUSES);
export const cause = oneOf(CAUSES);
export const ids = listOf(id);
export const unmet = maybe(listOf(shaped<Unmet>({ taskId: id, ended: maybe(oneOf(["failed", "canceled"])) })));
export const origin = maybe(shaped<Origin>({ source: text, id: text, details: maybe(recordOf(text)) }));
const delivery = oneOf(DELIVERY_STATUSES);

export const stepCount = where<number>((value) => count(value) !== BAD && Number(value) <= MAX_STEPS);
export const WORKFLOW_FACTS: Shape<WorkflowFacts> = { name: text, copy: text, steps: stepCount };

export const LOOP: Shape<Loop> = { to: id, max: count };
export const NOTICE_REF: Shape<NoticeRef> = { task: id, seq: count, to: textOrNull };

export const hold = maybe(
  shaped<Hold>({
    reason: oneOf(HOLD_REASONS),
    detail: text,
    until: maybeTime,
    machine: maybeText,
  }),
);

export const ATTEMPT: Shape<Omit<Attempt, "at" | "to">> = {
  channel: oneOf(ATTEMPT_CHANNELS),
  outcome: oneOf(ATTEMPT_OUTCOMES),
  detail: maybeText,
};
export const attempts = maybe(listOf(shaped<Attempt>(() => ({ ...ATTEMPT, at: time, to: text }))));

const UNRAISED: Shape<Omit<Notice, "to" | "seq" | "at">> = {
  kind: oneOf(NOTICE_KINDS),
  entry: maybeCount,
  session: maybeText,
  wake: onlyTrue,
  chain: maybeText,
  status: maybe(delivery),
  launches: maybeCount,
  told: maybeTexts,
  machine: maybeText,
  woke: onlyTrue,
  hold,
  alerting: maybe(shaped({ courier: processId, at: time })),
  alerted: onlyTrue,
  stall: maybe(shaped({ cause, who: textOrNull, others: maybeCount })),
};
export const notice = shaped<Notice>(() => ({ ...UNRAISED, to: textOrNull, seq: count, at: time }));

export const HAND_IN: Shape<HandIn<string>> = {
  workTree: text,
  commit: maybeText,
  digest: maybeText,
  manifest: text,
  total: count,
  unknown: maybeText,
};
const OVERRIDE: Shape<Override> = { reason: text, files: texts };

export const codeNote = shaped<CodeNote>({
  base: maybeText,
  handIn: maybe(shaped<HandIn<string>>(HAND_IN)),
  forced: maybe(shaped<Override>(OVERRIDE)),
});

function code<Words>(manifest: Reader<Words>): Reader<Code<Words>> {
  return shaped<Code<Words>>(() => ({
    start: maybe(shaped({ at: time, commit: maybeText })),
    handIn: maybe(shaped({ ...HAND_IN, manifest, base: maybeText })),
    forced: maybe(shaped({ ...OVERRIDE, by: text, at: time })),
  }));
}

export const usage = shaped<Usage>({
  inputTokens: maybeAmount,
  outputTokens: maybeAmount,
  cachedTokens: maybeAmount,
  costUsd: maybeAmount,
  hasUnknownCost: onlyTrue,
});

const ENTRY: Shape<Omit<ThreadEntry, "body">> = {
  kind: text,
  by: text,
  at: time,
  left: maybeText,
  to: maybeText,
  how: maybe(oneOf(RESULT_WAYS)),
  forced: maybeText,
  loopedBy: maybe(id),
  checks: maybe(listOf(shaped(() => ({ ...CHECK, at: time })))),
  run: maybeText,
  line,
};

/** What a task has come by since it was sent, apart from its texts and its notices. */
const historyFields = (): Shape<
  Omit<Task, keyof TaskDetails | "body" | "result" | "thread" | "code" | "landing" | "notices" | "held">
> => ({
  id,
  status,
  from: text,
  createdAt: time,
  updatedAt: time,
  delivery: orElse(delivery, "queued"),
  attempts,
  changedFiles: maybeTexts,
  fromSession: maybeText,
  depth: maybeCount,
  sentTo: maybeText,
  unassigned: onlyTrue,
  isPassedOn: onlyTrue,
  takenFrom: maybeText,
  holder: maybe(shaped(() => ({ ...ACTOR, since: time, parked: onlyTrue, left: onlyTrue }))),
  displaced: maybeTexts,
  resumeAt: maybe(status),
  reviewer: maybeText,
  abandoned: maybeCount,
  deniedCalls: maybeCount,
  seenUnclaimedAt: maybeTime,
  lastRead: maybe(shaped({ by: text, entry: count })),
  seenBy: maybe(shaped({ run: text, notice })),
  reported: maybe(recordOf(validTime) as Reader<NonNullable<Task["reported"]>>),
  conversation: maybeText,
  runId: maybeText,
  lastAsk: maybeText,
  runWorktree: maybeText,
  spent: maybe(shaped({ usage, seconds: amount })),
  workflow: maybe(shaped<WorkflowFacts>(WORKFLOW_FACTS)),
  step: maybe(
    shaped<StepFacts>(() => ({
      workflow: id,
      waits: onlyTrue,
      isSkipped: onlyTrue,
      isPaused: onlyTrue,
      isExcused: onlyTrue,
      loop: maybe(shaped<Loop>(LOOP)),
      run: maybeText,
    })),
  ),
  claimedIn: maybeText,
  origin,
  unmet,
});

function anyFormat<T>(shape: () => Shape<T>): Reader<T> {
  const read = shaped<T>(shape);
  return (value) => read(renameOldFields(value));
}

export const storedTask = anyFormat<Task>(() => ({
  ...DETAILS,
  ...historyFields(),
  body: keptText,
  result: maybe(keptText),
  thread: maybe(listOf(shaped({ ...ENTRY, body: keptText }))),
  code: maybe(code(keptText)),
  landing: maybe(storedLanding(keptText)),
  notices: listOf(notice),
  held: maybe(shaped(UNRAISED)),
}));

export const wholeTask = anyFormat<WholeTask>(() => ({
  ...DETAILS,
  ...historyFields(),
  body: text,
  result: maybeText,
  thread: maybe(listOf(shaped({ ...ENTRY, body: text }))),
  code: maybe(code(text)),
  landing: maybe(storedLanding(text as Reader<Text>)),
}));
