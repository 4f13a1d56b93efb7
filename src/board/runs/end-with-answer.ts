import type { Board } from "../model/board.ts";
import type { BoardEvent } from "../model/events.ts";
import { bindingReviewer, isAllowedFrom } from "../model/lifecycle.ts";
import type { Run } from "../model/run.ts";
import type { Task } from "../model/task.ts";
import { moveTask } from "../tasks/move.ts";
import { putOffReport } from "./end-on-board.ts";
import { taskOfJob } from "./evolve-runs.ts";
import type { Consequences, Outcome } from "./run-end.ts";
import { reasonToStop } from "./run-rules.ts";

/** For a run whose last message is its result. An answer that comes too late for its task is kept in the thread. */
export function endWithAnswer(run: Run, outcome: Outcome, board: Board): Consequences {
  const { answer, error, status } = outcome;
  const task = taskOfJob(run, board);
  const summary = error?.code ?? status;
  if (task) return { events: [closing(task, run, outcome)], end: { summary } };

  const events: BoardEvent[] =
    answer && run.job ? [{ type: "task.noted", task: run.job.task, kind: "late_result", body: answer }] : [];
  if (error) return { events, end: { summary } };
  const message = `It was canceled, as ${reasonToStop(run.id, board)}.`;
  return { events, end: { summary: "ABORTED", status: "canceled", error: { code: "ABORTED", message } } };
}

function closing(task: Task, run: Run, outcome: Outcome): BoardEvent {
  const { id, canceled } = run;
  const { answer, error, status, quiet, handIn, isPutOff } = outcome;
  if (isPutOff && !canceled && isAllowedFrom("putOff", task.status))
    return moveTask(task, "putOff", { body: putOffReport(run, outcome), wake: true });
  if (error) {
    const { code, message, tail } = error;
    const body = [`${id}, ${code}: ${message}`, ...(tail ? [`Its last output:\n${tail}`] : [])].join("\n");
    return moveTask(task, status === "canceled" ? "endCanceled" : "endFailed", { body, wake: true, quiet });
  }
  // A workflow has its own rounds, in which nobody becomes a step's reviewer.
  const isHandIn = !task.step && task.status === "working";
  const reviewer = isHandIn ? bindingReviewer(task) : undefined;
  // The run may have removed its worktree in this very commit.
  const asLeft = handIn ? task : { ...task, runWorktree: undefined, landing: { reviewer: task.landing?.reviewer } };
  return reviewer || (isHandIn && handIn)
    ? moveTask(asLeft, "done", { body: answer, wake: true, reviewer, landing: handIn })
    : moveTask(task, "endCompleted", { body: answer, wake: true, quiet });
}
