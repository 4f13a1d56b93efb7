import { detailText } from "../../base/attempt-detail.ts";
import { HUMAN } from "../../base/names.ts";
import type { Suggestion } from "../../base/suggestion.ts";
import { suggest } from "../../base/suggestion.ts";
import { duration, timeOf } from "../../base/time.ts";
import { describeHolder } from "../../board/inbox/claims.ts";
import { stuckBehind } from "../../board/inbox/dependencies.ts";
import { isOnItsWay } from "../../board/model/landing.ts";
import { lastSeen, sessionState } from "../../board/model/presence.ts";
import { isOpen, isUnclaimed, type Task } from "../../board/model/task.ts";
import { isPausedStep } from "../../board/model/workflow.ts";
import { dutyOf } from "../../board/oversight/duty.ts";
import { type Oversight, oversightOf } from "../../board/oversight/oversight.ts";
import { lifeOfRun } from "../../board/runs/liveness.ts";
import { runAskingFor } from "../../board/runs/requests.ts";
import { nextStep } from "../../board/tasks/next-step.ts";
import { overlapLines } from "../../board/team/overlaps.ts";
import { type Context, callerViewOf, dispatch } from "../../context/context.ts";
import { requireTask } from "../items/find.ts";
import { type Forecast, forecast, howToReach, remedyFor, silenceOf } from "../items/forecast.ts";
import { holdUp } from "../items/hold-up.ts";
import { onlyTask, requestParts } from "../items/read.ts";
import { goesOnAt, waits } from "../pauses/waits.ts";

export interface Explanation {
  task: Task;
  /** Whose move it is. Null if it is anyone's, or nobody's. */
  waitingFor: string | null;
  reason: string;
  waysOut?: string;
  next: Suggestion;
  /** Absent once it has closed. */
  oversight?: Oversight;
}

/** Explains a task's delivery. It shows none of the task's text, and so acknowledges nothing. */
export async function why(context: Context, id: string | undefined): Promise<Explanation> {
  await dispatch(context);
  const task = await requireTask(context, id ?? onlyTask(context), callerViewOf(context));
  const oversight = atPersonsTurn(task, context) ?? oversightOf(task, callerViewOf(context));
  return { ...(await explain(task, context)), oversight };
}

/** The request itself has told them. */
function atPersonsTurn(task: Task, { store }: Context): Oversight | undefined {
  const asking = runAskingFor(task, store.state)?.asking;
  const since = timeOf(asking?.since);
  return asking && { who: HUMAN, cause: "persons_turn", since, hearsAt: Number.POSITIVE_INFINITY, toldAt: since };
}

async function explain(task: Task, context: Context): Promise<Explanation> {
  const view = callerViewOf(context);
  if (task.held) {
    const { text, waysOut, remedy } = await holdUp(task, context, stuckBehind(task, view.board));
    return { task, waitingFor: null, reason: text, waysOut, next: remedy ?? suggest("wait", task.id) };
  }
  const landing = isOnItsWay(task) && (await forecast(task, context, true));
  if (landing) {
    const waitingFor = task.landing?.hold ? task.from : null;
    return { task, waitingFor, reason: landing.text, next: landing.remedy ?? suggest("wait", task.id) };
  }
  const inHand = view.board.runs.get(task.runId ?? task.holder?.session ?? "");
  if (inHand && lifeOfRun(inHand, view).state === "suspended") {
    const reason = `The process that supervises ${inHand.id} (pid ${inHand.supervisor?.pid}) is suspended, as by Ctrl-Z. The run goes on once that does, as after \`fg\`. \`agentbridge runs cancel ${inHand.id}\` ends it.`;
    return { task, waitingFor: inHand.agent, reason, next: suggest("runs wait", inHand.id) };
  }
  if (runAskingFor(task, view.board)) {
    const reason = ["Its run waits for the person.", ...(await requestParts(task, context))].join("\n");
    return { task, waitingFor: HUMAN, reason, next: suggest("wait", task.id) };
  }
  const run = view.board.runs.get(task.runId ?? "");
  const wait = run && waits(context).find((one) => one.run === run);
  if (run && wait) {
    const reason = `It was asked of ${run.id}, which waits, as ${detailText(wait.hold.detail)}.${goesOnAt(wait.until)}`;
    return { task, waitingFor: run.agent, reason, next: suggest("runs wait", run.id) };
  }
  if (run) {
    const state = run.unattended ? "waits for a courier to start it" : run.queued ? "waits for its turn" : "is at work";
    return {
      task,
      waitingFor: run.agent,
      reason: `It was asked of ${run.id}, which ${state}.`,
      next: suggest("runs wait", run.id),
    };
  }
  const workflow = isOpen(task) && (task.workflow ? task.id : task.step?.waits && task.step.workflow);
  if (workflow && isPausedStep(task)) {
    const reason = `It is a command, so workflow ${workflow} is paused until the person resumes it.`;
    return { task, waitingFor: HUMAN, reason, next: suggest("workflow resume", workflow, { "dry-run": true }) };
  }
  if (workflow) {
    const reason = task.workflow
      ? "It ends with its steps."
      : `It is a step of workflow ${workflow}, which begins it when it has room.`;
    return { task, waitingFor: null, reason, next: suggest("workflow show", workflow) };
  }
  const waitingFor = isOpen(task) ? (dutyOf(task, view) ?? task).to : null;
  const claimant = { ...view, actor: { name: waitingFor ?? view.actor.name } };
  const taken =
    task.files && isUnclaimed(task)
      ? (await import("../reservations/claim-files.ts")).obstacles(task, context, claimant)
      : [];
  if (taken.length > 0) {
    const reason = ["It cannot be claimed while others have its files.", ...overlapLines(taken, claimant)].join(" ");
    return { task, waitingFor, reason, next: suggest("reserve") };
  }
  const { text, remedy } = (await forecast(task, context, true)) ?? (await afterDelivery(task, context));
  const ownMove = waitingFor === view.actor.name ? nextStep(task, view) : undefined;
  return { task, waitingFor, reason: text, next: ownMove ?? remedy ?? suggest("wait", task.id) };
}

async function afterDelivery(task: Task, context: Context): Promise<Forecast> {
  const view = callerViewOf(context);
  const { id, holder, notices } = task;
  if (!isOpen(task)) {
    const unaware = notices.map(({ to, told }) =>
      told ? `${to} has been told by a hook, but has not read it.` : `${to} has not been told yet.`,
    );
    const text = [...new Set(unaware)].join(" ") || "Nothing is left to deliver.";
    const workflow = task.workflow ? id : task.step?.workflow;
    if (workflow) return { text, remedy: suggest("workflow show", workflow) };
    return { text, remedy: suggest(task.status === "completed" ? "show" : "reopen", id) };
  }
  const duty = dutyOf(task, view);
  const remedy = duty?.to && duty.to !== HUMAN ? await remedyFor(task, duty.to, context) : undefined;
  if (task.origin && !task.attempts && !holder)
    return { text: `It was imported, which wakes nobody. It waits in the inbox of ${duty?.to}.`, remedy };
  if (task.status !== "working" || !holder)
    return { text: `${duty?.to} has seen it, but has not acted on it.`, remedy };
  const seenAt = lastSeen(holder, view);
  const held = `It is held by ${describeHolder(holder)}${seenAt === 0 ? "" : `, last seen ${duration(view.now - seenAt)} ago`}.`;
  if (duty)
    return {
      text: [held, "That holder has gone, so it can be taken over.", howToReach(holder.name, context) ?? []]
        .flat()
        .join(" "),
      remedy,
    };
  const isInWindow = !view.board.runs.has(holder.session ?? "") && sessionState(holder.session ?? "", view) === "busy";
  return { text: held + (isInWindow ? silenceOf(view.now - seenAt) : "") };
}
