import type { Text } from "../base/text.ts";
import type { Task } from "../board/model/task.ts";
import { stepTaskId, type Workflow } from "../board/model/workflow.ts";
import type { Supervisor } from "../runs/monitor.ts";
import { findTask } from "../store/board-store.ts";
import { isThisProcess } from "../system/process-table.ts";
import type { Graph, Step } from "./graph.ts";
import type { Started } from "./started.ts";

/** A workflow in the hands of one process. */
export interface Flow {
  id: string;
  copy: string;
  graph: Graph;
  started: Started;
  /** Set once it has been opened. */
  worktree?: string;
  supervisor: Supervisor;
  report(progress: Progress): void;
}

export interface Progress {
  step: string;
  task: string;
  state: "running" | "delivered" | "approval" | "asking" | "skipped" | "completed" | "failed" | "again";
  detail?: string;
  /** How often an approval has been asked for. */
  round?: number;
}

export function isMine({ driver }: Workflow): boolean {
  return isThisProcess(driver);
}

export function taskOf({ id, supervisor }: Flow, { index }: Pick<Step, "index">): Promise<Task | undefined> {
  return findTask(supervisor.store, stepTaskId(id, index));
}

/** What a step last gave, also in an earlier round. `error` is set unless it has succeeded since. */
export function outcomeOf({ thread = [] }: Task): { result?: Text; error?: Text; by?: string } {
  const entries = thread.filter(({ kind }) => ["result", "approve", "fail", "reopen"].includes(kind));
  const last = entries.findLastIndex(({ kind }) => kind !== "reopen");
  const given = entries.findLast(({ kind }) => kind === "result" || kind === "approve");
  // An optional step that has failed is completed straight after, with no result.
  const failure = [entries[last], entries[last - 1]].find((entry) => entry?.kind === "fail");
  return { result: given?.body, error: failure?.body, by: given?.by };
}
