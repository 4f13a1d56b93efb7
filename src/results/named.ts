import { Failure } from "./common.ts";
import { Activities, Activity, Change, Hit, Hits } from "./history.ts";
import { Limits, Pauses } from "./limits.ts";
import { Need, Needs } from "./needs.ts";
import { Checkpoint, Checkpoints, Guidance, GuidanceList, Message, Messages } from "./posts.ts";
import { Report, TaskCost } from "./report.ts";
import { Artifacts, Run, RunSummary, Runs, RunTree, Stats } from "./runs.ts";
import type { ValueOf } from "./schema.ts";
import { Board, Diff, Task, TaskSummary, Tasks, Why } from "./tasks.ts";
import { Agent, Agents, Me, Providers, Quotas } from "./team.ts";
import { Outline, Verdict, Workflow, WorkflowFile, WorkflowSummary, Workflows } from "./workflows.ts";
import { Worktrees } from "./worktrees.ts";

/** The results that have a name in the OpenAPI document. A verb's result need not be one of them. */
export const NAMED_RESULTS = {
  Activities,
  Activity,
  Agent,
  Agents,
  Artifacts,
  Board,
  Change,
  Checkpoint,
  Checkpoints,
  Diff,
  Failure,
  Guidance,
  GuidanceList,
  Hit,
  Hits,
  Limits,
  Me,
  Message,
  Messages,
  Need,
  Needs,
  Outline,
  Pauses,
  Providers,
  Quotas,
  Report,
  Run,
  RunSummary,
  RunTree,
  Runs,
  Stats,
  Task,
  TaskCost,
  TaskSummary,
  Tasks,
  Verdict,
  Why,
  Workflow,
  WorkflowFile,
  WorkflowSummary,
  Workflows,
  Worktrees,
};

/** Such as `Shape<"Task">`. */
export type Shape<Name extends keyof typeof NAMED_RESULTS> = ValueOf<(typeof NAMED_RESULTS)[Name]>;
