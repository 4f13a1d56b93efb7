import { STATUSES } from "../board/model/task.ts";
import { status } from "./common.ts";
import {
  boolean,
  described,
  list,
  maybe,
  nullable,
  object,
  oneOf,
  optional,
  text,
  texts,
  time,
  whole,
} from "./schema.ts";

export const FORMATS = ["yaml", "json", "toon"] as const;

export const WorkflowSummary = object({
  ok: boolean,
  workflowId: text,
  name: text,
  status,
  paused: described("It is open, and waits before a command until the person resumes it", boolean),
  subject: text,
  from: text,
  project: maybe,
  createdAt: time,
  updatedAt: time,
});
export const Workflow = object({
  ...WorkflowSummary.properties,
  result: maybe,
  error: optional(object({ code: text, message: text })),
  hasCode: optional(described("It works in a worktree, or has, so `diff` shows its change", boolean)),
  interrupted: described("The process that ran it has gone, so it has to be resumed", boolean),
  steps: list(
    object({
      id: text,
      taskId: text,
      agent: maybe,
      runId: maybe,
      result: maybe,
      status: oneOf([...STATUSES, "waiting", "skipped", "paused"]),
      reason: described("Why it has failed or was skipped", maybe),
      excused: described("It has failed, and the workflow went on as it is optional", boolean),
      after: described("Task ids", texts),
      round: described("One more than the times that a loop has sent it back", whole),
      loop: nullable(
        object({
          to: described("A task's id", text),
          max: whole,
          returns: described("Each time that it went back, and why", list(object({ at: time, reason: text }))),
        }),
      ),
    }),
  ),
});
const scope = oneOf(["user", "built-in", "project"]);
const replacesBuiltIn = described("It is the user's own, and takes the place of a built-in one", boolean);

export const Workflows = object({
  available: list(object({ name: text, path: text, scope, replacesBuiltIn, description: text })),
  workflows: list(WorkflowSummary),
  total: whole,
});
export const Outline = object({
  name: text,
  description: text,
  usesTask: boolean,
  inputs: list(
    object({
      name: text,
      description: text,
      list: boolean,
      default: nullable(texts),
      kind: described("What the file uses it as", oneOf(["text", "agent", "flag", "number"])),
    }),
  ),
  steps: list(
    object({
      id: text,
      agent: maybe,
      after: described("Step ids", texts),
      loopTo: maybe,
      kind: oneOf(["prompt", "run", "approval", "vote"]),
    }),
  ),
});
/** A file with a mistake has a `problem`. It has an outline too if only its agents, levels or schemas are at fault. */
export const Verdict = object({
  outline: nullable(Outline),
  problem: nullable(object({ line: nullable(whole), message: text, next: text })),
});
export const WorkflowFile = object({
  ...Verdict.properties,
  name: text,
  path: text,
  scope,
  replacesBuiltIn,
  format: oneOf(FORMATS),
  text,
  version: described("To be sent back with a change, so that nobody's edit is overwritten", text),
});
