import { CHECK_RESULTS, LAND_MODES, LANDING_HOLDS } from "../board/model/landing.ts";
import { CAUSES, RESULT_WAYS } from "../board/model/task.ts";
import { CONDITIONS } from "../board/tasks/condition.ts";
import { attempt, level, PLAIN_DETAILS, priority, status } from "./common.ts";
import type { ValueOf } from "./schema.ts";
import {
  anything,
  boolean,
  described,
  list,
  maybe,
  nullable,
  number,
  object,
  oneOf,
  openObject,
  optional,
  record,
  text,
  texts,
  time,
  whole,
} from "./schema.ts";

const delivery = object({
  status: oneOf(["queued", "wake_launched", "acknowledged", "unavailable", "failed"]),
  waiting: list(object({ kind: text, to: maybe, status: text, reason: optional(text) })),
});

export const TaskSummary = object({
  id: text,
  status,
  condition: optional(
    described("What its status leaves unsaid. `excused` is an optional step that has failed", oneOf(CONDITIONS)),
  ),
  asking: optional(described("Its run waits for the person to allow or deny something", boolean)),
  subject: text,
  from: text,
  to: maybe,
  project: maybe,
  branch: described("The one that was checked out when it was sent, if it may edit", maybe),
  folder: described("The checkout that it was sent from", maybe),
  priority,
  permissions: level,
  files: texts,
  after: texts,
  blockedBy: texts,
  ...PLAIN_DETAILS,
  reviewer: maybe,
  round: described("How often it has been handed in, with code or without. A verdict and `land` take it", whole),
  question: described("How many questions it has had. An answer takes it", whole),
  runId: maybe,
  workflowId: maybe,
  result: maybe,
  changedFiles: texts,
  deniedCalls: optional(described("How many its runs were denied. The thread has them", whole)),
  createdAt: time,
  updatedAt: time,
  holder: nullable(object({ name: text, session: maybe })),
  origin: nullable(object({ source: text, id: text, details: record(text) })),
  delivery,
});

const landing = object({
  mode: described("As its sender has chosen; null for the project's", nullable(oneOf(LAND_MODES))),
  checks: described("Those beside the project's", texts),
  round: described("The last hand-in whose files have been read", whole),
  check: nullable(
    object({
      result: oneOf(CHECK_RESULTS),
      command: text,
      log: described("The last 65,536 characters of its output, on the machine that ran it", maybe),
    }),
  ),
  conflicts: described("The files for whose conflicts it last went back to its author. Kept until it closes", texts),
  hold: described("Why it waits for somebody", nullable(oneOf(LANDING_HOLDS))),
  landed: nullable(object({ mode: text, commit: maybe, branch: maybe })),
});

const FILE_ROLES = ["test", "check", "generated"] as const;
export type FileRole = (typeof FILE_ROLES)[number];

export const Diff = object({
  taskId: text,
  round: nullable(whole),
  since: nullable(whole),
  rounds: whole,
  files: list(
    object({
      path: text,
      change: oneOf(["added", "modified", "deleted", "renamed"]),
      from: maybe,
      added: nullable(whole),
      removed: nullable(whole),
      role: described("Why a reviewer may read it more closely, or less", nullable(oneOf(FILE_ROLES))),
      isTooLarge: described("Its text is not in `patch`", boolean),
    }),
  ),
  conflicts: described(
    "The files that would conflict with the checkout, while it waits for a verdict or `land`",
    texts,
  ),
  isTooLarge: described("`patch` lacks some file: it has at most 1 MiB of each, and 8 MiB in all", boolean),
  patch: described("For `git apply`; null with `stat`", maybe),
});

export const Request = object({
  id: described("What `allow` takes as `request`", text),
  runId: text,
  agent: text,
  tool: text,
  kind: oneOf(["command", "path", "other"]),
  subject: described("The whole command, the paths or the tool's input, without secrets", text),
  cwd: text,
  reason: maybe,
  at: time,
  minutes: described("How long it waits for an answer before it is denied", number),
});
export type RequestJson = ValueOf<typeof Request>;

export const Settled = object({
  taskId: text,
  request: Request,
  allowed: boolean,
  always: boolean,
  taken: described("Whether the run's supervisor has taken the answer", boolean),
});
export type SettledJson = ValueOf<typeof Settled>;

export const Task = object({
  ...TaskSummary.properties,
  request: optional(described("What its run asks the person for", Request)),
  body: text,
  sentTo: described("Its first assignee", maybe),
  thread: list(
    object({
      kind: text,
      by: text,
      at: time,
      body: text,
      line: optional(
        object({ path: text, number: whole, code: text, side: optional(oneOf(["old"])), round: optional(whole) }),
      ),
      to: optional(described("Who got the task by it", text)),
      how: optional(described("Of a result that did not simply complete the task", oneOf(RESULT_WAYS))),
      forced: optional(described("What an approval was forced past", text)),
      loopedBy: optional(described("The step whose loop has sent this one back", text)),
      checks: optional(
        described(
          "Those that ended before the next entry",
          list(object({ result: oneOf(CHECK_RESULTS), command: text, at: time })),
        ),
      ),
    }),
  ),
  landing: described("What becomes of its code, if the board sees to that", nullable(landing)),
  delivery: object({ ...delivery.properties, attempts: list(attempt) }),
  dependencies: list(
    object({ id: text, status, subject: text, to: maybe, project: maybe, result: maybe, changedFiles: texts }),
  ),
  options: described("Its run options, under the names that send takes them by", record(anything)),
  worktree: described("The checkout of its own in which its runs work, while that exists", maybe),
  sharesCode: optional(described("It is a step whose `diff` is the change of its workflow", boolean)),
  code: described(
    "What was handed in",
    nullable(openObject({ workTree: text, commit: maybe, files: list(openObject({ path: text, change: text })) })),
  ),
});

export const Tasks = object({ tasks: list(TaskSummary), total: whole });

export const Why = object({
  ...TaskSummary.properties,
  delivery: Task.properties.delivery,
  waitingFor: maybe,
  oversight: described(
    "Who must act on an open task, and when the person hears if they do not",
    nullable(
      object({
        who: maybe,
        cause: oneOf([...CAUSES, "persons_turn"]),
        personHearsBy: nullable(time),
        personToldAt: nullable(time),
      }),
    ),
  ),
  reason: text,
  next: text,
  actions: described("The steps that the caller may take now", texts),
});

export const Board = object({
  lanes: list(
    object({
      status,
      total: described("With those in the archive", whole),
      archived: described("How many are in the archive, and so not among `tasks`", whole),
      tasks: list(TaskSummary),
    }),
  ),
});

export const Inbox = openObject({ tasks: list(openObject({ ...Task.properties, reason: text })), total: whole });
export type InboxJson = ValueOf<typeof Inbox>;
