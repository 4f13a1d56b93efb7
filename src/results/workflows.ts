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
  interrupted: described("The process that ran it has gone, so it has to be resumed", boolean),
  steps: list(
    object({
      id: text,
      taskId: text,
      agent: maybe,
      runId: maybe,
      result: maybe,
      status: oneOf([...STATUSES, "waiting", "skipped"]),
      after: described("Task ids", texts),
    }),
  ),
});
const scope = oneOf(["user", "built-in", "project"]);
export const Workflows = object({
  available: list(object({ name: text, path: text, scope, description: text })),
  workflows: list(WorkflowSummary),
  total: whole,
});
export const Outline = object({
  name: text,
  description: text,
  usesTask: boolean,
  inputs: list(object({ name: text, description: text, list: boolean, default: nullable(texts) })),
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
/** A file with a mistake has a `problem` in place of its outline. */
export const Verdict = object({
  outline: nullable(Outline),
  problem: nullable(object({ line: nullable(whole), message: text, next: text })),
});
export const WorkflowFile = object({
  ...Verdict.properties,
  name: text,
  path: text,
  scope,
  format: oneOf(FORMATS),
  text,
  version: described("To be sent back with a change, so that nobody's edit is overwritten", text),
});
