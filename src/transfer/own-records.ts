// The records of our own export. Writing goes through these too, so a field travels exactly if it is named here.

import * as z from "zod/mini";
import { MAX_SUBJECT_CHARACTERS, toName } from "../base/input.ts";
import { shaped } from "../base/shapes.ts";
import { CHECK_RESULTS } from "../board/model/landing.ts";
import { CLOSINGS, POST_KINDS, type Post } from "../board/model/post.ts";
import { RUN_OPTIONS, type RunOptions } from "../board/model/run-options.ts";
import {
  ATTEMPT_CHANNELS,
  ATTEMPT_OUTCOMES,
  DELIVERY_STATUSES,
  LEVELS,
  OPEN_STATUSES,
  PRIORITIES,
  RESULT_WAYS,
  STATUSES,
  type Task,
} from "../board/model/task.ts";
import { DETAILS, type TaskDetails } from "../board/model/task-details.ts";
import { label, list, path, time, words } from "./fields.ts";

/** Apart from `TaskDetails`, a new field of a task or a post does not compile until it is in its record below, or here. */
type LeftBehind =
  | "notices"
  | "seq"
  | "fromSession"
  | "holder"
  | "displaced"
  | "conversation"
  | "runId"
  | "lastAsk"
  | "spent"
  | "workflow"
  | "step"
  | "depth"
  | "abandoned"
  | "deniedCalls"
  | "isPassedOn"
  | "takenFrom"
  | "seenUnclaimedAt"
  | "seenBy"
  | "reported"
  | "lastRead"
  | "unmet"
  | "held";
type Fields<Stored, Extra extends string> = Record<Exclude<keyof Stored, LeftBehind> | Extra, z.ZodMiniType>;

const maybe = z.optional;
/** Short enough that the ids after it stay valid for good. */
const id = z.string().check(z.regex(/^[1-9]\d{0,11}$/, 'a number of up to 12 digits in quotes, such as "12"'));
const counter = z.int().check(z.gte(0), z.lte(1e12));
const name = z.string().check(z.refine((input) => toName(input) === input, "a name in lower case, without spaces"));
const project = z._default(z.nullable(name), null);
const commit = z.string().check(z.regex(/^[0-9a-f]{4,64}$/, "the hash of a commit"));
const items = maybe(list(z.string().check(z.maxLength(2000)), 20));
const subject = z
  .string()
  .check(z.refine((text) => text.trim() !== "" && [...text].length <= MAX_SUBJECT_CHARACTERS, "1 to 500 characters"));

const ATTEMPT = z.object({
  channel: z.enum(ATTEMPT_CHANNELS),
  outcome: z.enum(ATTEMPT_OUTCOMES),
  at: time,
  to: name,
  detail: maybe(words),
});

const CODE = z.object({
  start: maybe(z.object({ at: time, commit: maybe(commit) })),
  handIn: maybe(
    z.object({
      workTree: path,
      base: maybe(commit),
      commit: maybe(commit),
      digest: maybe(label),
      manifest: z.string(),
      total: counter,
      unknown: maybe(words),
    }),
  ),
  forced: maybe(z.object({ reason: words, files: list(path), by: name, at: time })),
});

const LINE = z.object({ path, number: counter, code: words, side: maybe(z.literal("old")), round: maybe(counter) });

const ENTRY = z.object({
  kind: name,
  by: name,
  at: time,
  body: words,
  left: maybe(name),
  to: maybe(name),
  how: maybe(z.enum(RESULT_WAYS)),
  forced: maybe(words),
  checks: maybe(list(z.object({ result: z.enum(CHECK_RESULTS), command: words, at: time }))),
  line: maybe(LINE),
});

/** What has happened to a task's code. The code itself stays in the state folder. */
export const LANDING = z.object({
  round: maybe(counter),
  size: maybe(z.object({ files: counter, added: counter, removed: counter })),
  isUnlanded: maybe(z.literal(true)),
  check: maybe(z.object({ result: z.enum(CHECK_RESULTS), command: words })),
  reviewer: maybe(name),
  approvedRound: maybe(counter),
  landed: maybe(
    z.object({ mode: z.enum(["files", "commit", "branch", "in-place"]), commit: maybe(commit), branch: maybe(words) }),
  ),
});

const readOptions = shaped<RunOptions>(RUN_OPTIONS);
/** The reader leaves out what it cannot read, and a budget or a worktree must not be lost without a word. */
const OPTIONS = z.custom<RunOptions>(
  (value) => JSON.stringify(readOptions(structuredClone(value))) === JSON.stringify(value),
  "run options, as export writes them",
);

const COMMON = {
  from: name,
  project,
  priority: z.enum(PRIORITIES),
  body: words,
  createdAt: time,
  attempts: maybe(list(ATTEMPT)),
  origin: maybe(z.object({ source: label, id: label, details: maybe(z.record(z.string(), words)) })),
  archived: maybe(z.boolean()),
};

const TASK_FIELDS = {
  id,
  status: z.enum(STATUSES),
  subject,
  to: z._default(z.nullable(name), null),
  ...COMMON,
  updatedAt: time,
  permissions: z.enum(LEVELS),
  delivery: z.enum(DELIVERY_STATUSES),
  files: maybe(list(path)),
  after: maybe(list(id)),
  skill: maybe(label),
  key: maybe(label),
  requiredReviewer: maybe(name),
  reviewer: maybe(name),
  // The task calls this `unassigned`.
  open: maybe(z.literal(true)),
  resumeAt: maybe(z.enum(OPEN_STATUSES)),
  workTree: maybe(path),
  claimedIn: maybe(path),
  options: maybe(OPTIONS),
  runWorktree: maybe(path),
  sentFrom: maybe(name),
  sentTo: maybe(z.union([name, z.literal("")])),
  thread: maybe(z.array(ENTRY)),
  result: maybe(words),
  changedFiles: maybe(z.array(path)),
  code: maybe(CODE),
  landing: maybe(LANDING),
  noWake: maybe(z.boolean()),
} satisfies Fields<Omit<Task, "unassigned" | keyof TaskDetails>, "open" | "archived" | "noWake"> &
  Partial<Record<keyof TaskDetails, z.ZodMiniType>>;

/** All that a sender decides travels. A detail with no stricter rule above must be what the journal would store. */
const OTHER_DETAILS: object = Object.fromEntries(
  Object.entries<(value: unknown) => unknown>(DETAILS)
    .filter(([field]) => !(field in TASK_FIELDS))
    .map(([field, read]) => [field, maybe(z.custom((value) => read(value) === value, "a valid value"))]),
);

export const TASK = z.object({ ...TASK_FIELDS, ...OTHER_DETAILS });

export const POST = z.object({
  id,
  kind: z.enum(POST_KINDS),
  to: maybe(name),
  ...COMMON,
  questions: items,
  approvals: items,
  answers: items,
  asked: maybe(list(z.object({ guidance: maybe(id), number: counter, text: z.string().check(z.maxLength(2000)) }), 20)),
  tags: items,
  replaces: maybe(list(id)),
  replyTo: maybe(z.object({ post: maybe(id), text: z.string().check(z.maxLength(2000)) })),
  key: maybe(label),
  about: maybe(id),
  findings: maybe(words),
  next: maybe(words),
  blocker: maybe(words),
  flag: maybe(words),
  reason: maybe(words),
  receipts: maybe(z.array(z.object({ name, seenAt: time, acknowledgedAt: maybe(time) }))),
  closed: maybe(z.object({ how: z.enum(CLOSINGS), by: name, at: time })),
  unseenBy: maybe(z.array(name)),
} satisfies Fields<Post, "archived" | "unseenBy">);

const office = z.object({ project, name });

/** All but its `tasks` and `posts`, which are read one at a time. */
export const EXPORT = z.object({
  nextId: counter.check(z.gte(1)),
  projects: z.array(z.object({ name, root: maybe(path) })),
  agents: z.array(
    z.object({ name, skills: maybe(list(label, 50)), strengths: maybe(z.string().check(z.maxLength(1000))) }),
  ),
  coordinators: z.array(office),
  advisors: z.array(office),
  rounds: z.array(z.object({ project, lastId: counter, by: name, at: time })),
});
