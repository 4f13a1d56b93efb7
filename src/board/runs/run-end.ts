import type { BoardEvent } from "../model/events.ts";
import type { LandingNote } from "../model/landing.ts";
import type { Run, RunEnd, RunError } from "../model/run.ts";
import type { BoardView } from "../model/view.ts";
import { endOnBoard } from "./end-on-board.ts";
import { endWithAnswer } from "./end-with-answer.ts";
import { deadRuns } from "./run-rules.ts";

/** How a run has ended, as its supervisor saw it. */
export interface Outcome extends RunEnd {
  /** Completes the sentence "The run …". */
  ending: string;
  /** Its last words, and what it printed if it crashed. */
  output?: string;
  logPath?: string;
  answer?: string;
  /** Its agent has met a rate limit. */
  coolUntil?: string;
  /** It cannot keep to its task's budget, or can get no worktree, so no other run is to follow. */
  isSpent?: boolean;
  /** It has met a pause or a budget. Its work waits for a later run. */
  isPutOff?: boolean;
  /** Set if it has changed code that is to be checked, or to land. */
  handIn?: LandingNote;
  /** What it has found of its task's code. */
  facts?: BoardEvent[];
  /** The asker prints the outcome itself. */
  quiet?: true;
  /** A fallback is about to take over what it has left, which has then not failed, however often it was tried. */
  mayMove?: boolean;
  /** Who takes over each task at once, should the run have left it undone. */
  heirs?: { task: string; to: string; brief: string }[];
}

/** What an outcome means for a run's tasks, and what the record of the run is to say instead of it. */
export interface Consequences {
  events: BoardEvent[];
  end: Partial<Pick<Outcome, "status" | "error" | "coolUntil">> & { summary: string };
}

/** Ends a run and moves its tasks on, in one commit. `launchesPerItem` is how often a woken run may be tried. */
export function endOfRun(run: Run, outcome: Outcome, view: BoardView, launchesPerItem = 0): BoardEvent[] {
  const fresh = view.board.runs.get(run.id);
  if (!fresh) return lastWords(run, outcome);
  const { events, end } = fresh.job
    ? endWithAnswer(fresh, outcome, view.board)
    : endOnBoard(fresh, outcome, view, launchesPerItem);
  const { status, error, last, isCut, sessionUsage, worktree, coolUntil } = outcome;
  return [
    ...(outcome.facts ?? []),
    ...worktreeNotes(fresh, outcome, view),
    ...events,
    { type: "run.ended", run: run.id, status, error, last, isCut, sessionUsage, worktree, coolUntil, ...end },
  ];
}

/** A run that was given up on has no record left to hold them. */
function lastWords({ job }: Run, { answer, error }: Outcome): BoardEvent[] {
  const body = answer ?? error?.tail;
  return job && body ? [{ type: "task.noted", task: job.task, kind: "late_result", body }] : [];
}

/** For changes that will not land by themselves. */
function worktreeNotes(run: Run, { worktree, error, isPutOff }: Outcome, { board }: BoardView): BoardEvent[] {
  const task = board.tasks.get(run.job?.task ?? "");
  if (!worktree || !task || isPutOff || !(error || task.step)) return [];
  const body = `Its changes are in a checkout of their own, ${worktree.path}. \`agentbridge land ${task.id}\` takes them over.`;
  return [{ type: "task.noted", task: task.id, kind: "worktree", body }];
}

export function lostOutcome({ job }: Run): Outcome {
  const error: RunError = { code: "AGENT_FAILED", message: "It was lost when its supervisor died." };
  return { status: "lost", ending: "was lost when its courier died", error: job && error };
}

/** Any command can end these. A woken run needs a courier, which has to start the next. */
export function lostJobs(view: BoardView): BoardEvent[] {
  return deadRuns(view).flatMap((run) => (run.job ? endOfRun(run, lostOutcome(run), view) : []));
}
