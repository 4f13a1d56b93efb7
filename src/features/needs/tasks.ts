// The needs of open tasks.

import { HUMAN } from "../../base/names.ts";
import { entryFor } from "../../board/inbox/wording.ts";
import { holdText } from "../../board/landing/wording.ts";
import type { LandingHold } from "../../board/model/landing.ts";
import type { Action } from "../../board/model/lifecycle.ts";
import { isOpen, isSpokenFor, lastReport, type Task } from "../../board/model/task.ts";
import type { Outline } from "../../board/model/task-table.ts";
import { type CallerView, isVisible } from "../../board/model/view.ts";
import { isPausedStep } from "../../board/model/workflow.ts";
import { dutyOf } from "../../board/oversight/duty.ts";
import { troubleOf } from "../../board/oversight/trouble.ts";
import { questionOf, roundOf } from "../../board/tasks/calls.ts";
import { possibleActions } from "../../board/tasks/decide.ts";
import type { Context } from "../../context/context.ts";
import { heldText } from "../items/forecast.ts";
import { lacksWorktree } from "../items/run-options.ts";
import { waits } from "../pauses/waits.ts";
import type { Found } from "./need.ts";
import { stallFinder } from "./stalls.ts";

export async function taskNeeds(context: Context, view: CallerView): Promise<Found[]> {
  const waiting = new Map(waits(context).map((wait) => [wait.task.id, wait]));
  const stallOf = stallFinder(context, view);
  const inRuns = [...waiting.values()].flatMap(({ task, run }) => (run ? task : []));
  const found: Found[] = [];
  for (const task of new Set([...view.board.tasks.where(mayNeedSomebody), ...inRuns])) {
    if (!isVisible(task, view)) continue;
    const wait = waiting.get(task.id);
    const need = wait?.run ? "stalled" : await needOf(task, view, context);
    if (need) found.push(need === "stalled" ? await stallOf(task, wait) : need);
  }
  return found;
}

/** Spares a long queue of untouched tasks from being parsed. */
function mayNeedSomebody({ status, to, notices, held, delivery, runId, reported, step }: Outline): boolean {
  if (!isOpen({ status })) return false;
  const isUntouched = status === "pending" && delivery !== "acknowledged" && !held && !runId && !step?.isPaused;
  const hasTrouble =
    reported?.undelivered !== undefined || notices.some(({ hold, alerted, stall }) => hold || alerted || stall);
  return !isUntouched || to === HUMAN || hasTrouble;
}

async function needOf(task: Task, view: CallerView, context: Context): Promise<Found | "stalled" | undefined> {
  if (isPausedStep(task)) return pausedNeed(task, view);
  const allowed = possibleActions(task, view);
  const among = (...actions: Action[]) => actions.filter((action) => allowed.includes(action));
  if (task.landing?.hold) return heldNeed(task, task.landing.hold, among("land", "reopen", "cancel"), context);

  const duty = dutyOf(task, view);
  const waitingFor = duty?.to ?? task.to;
  const isStuck = !(waitingFor === HUMAN && !task.held) && troubleOf(task, view) !== undefined;
  const base = { item: task, task, waitingFor, isYours: waitingFor === HUMAN || isStuck };
  if (duty?.kind === "question" || duty?.kind === "review") {
    const isQuestion = duty.kind === "question";
    const entry = isQuestion ? entryFor(task, "question") : lastReport(task);
    const words = { text: entry?.body || task.body, by: entry?.by ?? task.from, at: entry?.at ?? task.updatedAt };
    const actions = isQuestion ? among("answer") : among("approve", "changes");
    const cause = [task.id, isQuestion ? questionOf(task) : roundOf(task)];
    if (actions.length > 0 || !isStuck) {
      const kind = isQuestion ? "question" : "approval";
      return actions.length > 0 || base.isYours ? { ...base, ...words, kind, cause, actions } : undefined;
    }
  }
  if (isStuck) return "stalled";
  if (task.to !== HUMAN || task.held || isSpokenFor(task)) return undefined;
  const actions = task.status === "working" ? among("done", "fail") : among("claim", "fail");
  return { ...base, kind: "task", cause: [task.id], text: task.body, by: task.from, at: task.updatedAt, actions };
}

async function heldNeed(task: Task, hold: LandingHold, steps: Action[], context: Context): Promise<Found> {
  const { reason, folder, branch } = hold;
  const actions: Found["actions"] = lacksWorktree(task) ? ["restore", ...steps] : steps;
  const { id, to, from, updatedAt } = task;
  const isReady = reason === "waits";
  const waitingFor = isReady ? from : HUMAN;
  // A checkout that is on another branch, or in a rebase, holds up all that is to land in it.
  const cause = folder === undefined ? [id, reason, roundOf(task)] : [reason, folder, branch];
  // Nothing is wrong with one that is ready, so what its author says of it is all there is to read.
  const text = (isReady && lastReport(task)?.body) || (await heldText(task, context));
  const words = { text, by: to ?? from, at: updatedAt };
  const kind = isReady ? "approval" : "stalled";
  return { ...words, kind, item: task, task, cause, waitingFor, isYours: waitingFor === HUMAN, actions };
}

function pausedNeed(task: Task, { board }: CallerView): Found {
  const id = task.step?.workflow ?? "";
  const words = { text: holdText(task), by: task.from, at: task.updatedAt };
  // Only its own machine has its file.
  const actions: Found["actions"] = board.workflows.get(id)?.machine
    ? ["workflow cancel"]
    : ["workflow allow", "workflow cancel"];
  // One resume lets all of its commands run, so it is listed under the workflow's own task, once.
  const item = board.tasks.get(id) ?? task;
  return { ...words, kind: "paused", item, task: item, cause: [id], waitingFor: HUMAN, isYours: true, actions };
}
