// What the person has to act on, which the terminal board and the dashboard put first.

import { detailText } from "../../base/attempt-detail.ts";
import { HUMAN } from "../../base/names.ts";
import type { Text } from "../../base/text.ts";
import { entryFor } from "../../board/inbox/wording.ts";
import { holdText } from "../../board/landing/wording.ts";
import { tasksInPlay } from "../../board/model/board.ts";
import type { Action } from "../../board/model/lifecycle.ts";
import type { Post } from "../../board/model/post.ts";
import { byUrgency, isOpen, isPersonsLimit, isSpokenFor, lastReport, type Task } from "../../board/model/task.ts";
import type { Outline } from "../../board/model/task-table.ts";
import { type CallerView, isVisible } from "../../board/model/view.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import { dutyOf } from "../../board/oversight/duty.ts";
import { troubleOf } from "../../board/oversight/trouble.ts";
import { waitingPosts } from "../../board/posts/post-inbox.ts";
import { askingRuns } from "../../board/runs/requests.ts";
import { possibleActions } from "../../board/tasks/decide.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { NEED_KINDS as KINDS } from "../../results/team.ts";
import type { OpenRequest } from "../../runs/requests/files.ts";
import { requestText } from "../../runs/requests/wording.ts";
import { currentRound } from "../guidance/rounds.ts";
import { askedElsewhere, requestOf, waysToSettle } from "../items/requests.ts";
import { goesOnAt, type Wait, waits } from "../pauses/waits.ts";
import { type OpenWindow, windowNeeds } from "./windows.ts";

export interface Need {
  kind: (typeof KINDS)[number];
  /** A post for a blocker or a message, and for most a task. */
  item: Task | Post | OpenWindow;
  text: Text;
  by: string;
  at: string;
  waitingFor: string | null;
  /** False where an agent is asked, and the person may step in. */
  isYours: boolean;
  /** What settles it. `wake` is for `waitingFor`, `guide` and `message` answer `by`, and `dismiss` marks it as seen. */
  actions: (Action | "wake" | "guide" | "message" | "dismiss")[];
  /** What a permission is asked for, if its run is on this machine. */
  request?: OpenRequest;
}

/** The person's own first, then by urgency. It acknowledges nothing, since it may be on a screen that nobody looks at. */
export async function needs(context: Context): Promise<Need[]> {
  const view = callerViewOf(context);
  const tasks = (test: (task: Outline) => boolean) =>
    view.board.tasks.where(test).filter((task) => isVisible(task, view));
  const messages = waitingPosts({ ...view, actor: { name: HUMAN } }).filter(({ kind }) => kind === "message");
  const waiting = new Map(waits(context).map((wait) => [wait.task.id, wait]));
  const all = [
    ...permissionNeeds(context, view),
    ...windowNeeds(view),
    ...tasksInPlay(view.board, hasUnopenedDenial)
      .filter((task) => isVisible(task, view))
      .map(denialNeed),
    ...tasks(mayNeedSomebody).flatMap((task) => withTime(needOf(task, view), waiting.get(task.id)) ?? []),
    ...[...waiting.values()].filter(({ run }) => run).map((wait) => heldRunNeed(wait, view)),
    ...tasks(couldNotBegin).flatMap((step) => resumeNeed(step, view) ?? []),
    ...tasksInPlay(view.board, hasUnopenedFailure)
      .filter((task) => isVisible(task, view))
      .map((task) => failureNeed(task, view)),
    ...(await openBlockers(context)).map((post) => postNeed("blocker", post, ["guide"])),
    ...messages.map((post) => postNeed("message", post, ["message", "dismiss"])),
  ];
  const rank = ({ kind, isYours }: Need) => KINDS.indexOf(kind) + (isYours ? 0 : KINDS.length);
  return all.sort((a, b) => rank(a) - rank(b) || byUrgency(a.item, b.item));
}

/** Spares a long queue of untouched tasks from being parsed. */
function mayNeedSomebody({ status, to, notices, held, delivery, runId, reported }: Outline): boolean {
  if (!isOpen({ status })) return false;
  const isUntouched = status === "pending" && delivery !== "acknowledged" && !held && !runId;
  const hasTrouble =
    reported?.undelivered !== undefined || notices.some(({ hold, alerted, stall }) => hold || alerted || stall);
  return !isUntouched || to === HUMAN || hasTrouble;
}

function needOf(task: Task, view: CallerView): Need | undefined {
  const duty = dutyOf(task, view);
  const allowed = possibleActions(task, view);
  const among = (...actions: Action[]) => actions.filter((action) => allowed.includes(action));
  if (task.landing?.hold) {
    const isReady = task.landing.hold.reason === "waits";
    const waitingFor = isReady ? task.from : HUMAN;
    const words = {
      text: holdText(task),
      by: task.to ?? task.from,
      at: task.updatedAt,
      actions: among("land", "reopen", "cancel"),
    };
    return { ...words, kind: isReady ? "approval" : "stalled", item: task, waitingFor, isYours: waitingFor === HUMAN };
  }
  const waitingFor = duty?.to ?? task.to;
  const trouble = waitingFor === HUMAN && !task.held ? undefined : troubleOf(task, view);
  const base = { item: task, waitingFor, isYours: waitingFor === HUMAN || trouble !== undefined };

  if (duty?.kind === "question" || duty?.kind === "review") {
    const entry = duty.kind === "question" ? entryFor(task, "question") : lastReport(task);
    const words = { text: entry?.body || task.body, by: entry?.by ?? task.from, at: entry?.at ?? task.updatedAt };
    const actions = duty.kind === "question" ? among("answer") : among("approve", "changes");
    if (actions.length > 0 || !trouble) {
      const kind = duty.kind === "question" ? "question" : "approval";
      return actions.length > 0 || base.isYours ? { ...base, ...words, kind, actions } : undefined;
    }
  }
  const words = { by: task.from, at: task.updatedAt };
  if (trouble) {
    const wake = duty?.to ? (["wake"] as const) : [];
    return { ...base, ...words, kind: "stalled", text: trouble, actions: [...wake, ...among("reassign", "cancel")] };
  }
  if (task.to !== HUMAN || task.held || isSpokenFor(task)) return undefined;
  const actions = task.status === "working" ? among("done", "fail") : among("claim", "fail");
  return { ...base, ...words, kind: "task", text: task.body, actions };
}

/** `wake` lifts no pause and no budget. The text names what does. */
function withTime(need: Need | undefined, wait: Wait | undefined): Need | undefined {
  if (!wait || need?.kind !== "stalled" || typeof need.text !== "string") return need;
  const actions = need.actions.filter((action) => action !== "wake" || !isPersonsLimit(wait.hold));
  return { ...need, actions, text: need.text + goesOnAt(wait.until) };
}

function heldRunNeed({ task, hold, until }: Wait, view: CallerView): Need {
  const words = {
    text: `Its run waits, as ${detailText(hold.detail)}.${goesOnAt(until)}`,
    by: task.from,
    at: task.updatedAt,
  };
  const actions = possibleActions(task, view).filter((action) => action === "cancel");
  return { ...words, kind: "stalled", item: task, waitingFor: task.to, isYours: true, actions };
}

function hasUnopenedFailure({ notices }: Outline): boolean {
  return notices.some(({ kind, to }) => kind === "failed" && to === HUMAN);
}

function failureNeed(task: Task, view: CallerView): Need {
  const entry = entryFor(
    task,
    "failed",
    task.notices.findLast(({ kind }) => kind === "failed"),
  );
  const words = { text: entry?.body ?? "", by: entry?.by ?? task.from, at: entry?.at ?? task.updatedAt };
  const actions = [...possibleActions(task, view).filter((action) => action === "reopen"), "dismiss" as const];
  return { ...words, kind: "failure", item: task, waitingFor: HUMAN, isYours: true, actions };
}

function permissionNeeds(context: Context, view: CallerView): Need[] {
  return askingRuns(view.board).flatMap(({ asking, agent, machine }): Need[] => {
    const task = asking && view.board.tasks.get(asking.task);
    if (!task || !isVisible(task, view)) return [];
    const request = requestOf(task, context);
    const text = request
      ? `${requestText(request)}\n${waysToSettle(request)}`
      : machine && askedElsewhere(task, machine);
    const words = { by: agent, at: asking.since, request };
    return text
      ? [{ ...words, text, kind: "permission", item: task, waitingFor: HUMAN, isYours: true, actions: [] }]
      : [];
  });
}

function hasUnopenedDenial({ notices }: Outline): boolean {
  return notices.some(({ kind, to }) => kind === "denied" && to === HUMAN);
}

function denialNeed(task: Task): Need {
  const notice = task.notices.findLast(({ kind }) => kind === "denied");
  const entry = entryFor(task, "denied", notice);
  const words = { text: entry?.body ?? "", by: task.to ?? task.from, at: entry?.at ?? task.updatedAt };
  return { ...words, kind: "denied", item: task, waitingFor: HUMAN, isYours: true, actions: ["dismiss"] };
}

function couldNotBegin({ status, step, to }: Outline): boolean {
  return status === "failed" && step?.waits === true && to === WORKFLOW;
}

/** A workflow that has stopped at a command goes on only from the person's CLI, so no action here settles it. */
function resumeNeed(task: Task, { board }: CallerView): Need | undefined {
  const { body, step, thread, from } = task;
  const why = thread?.findLast(({ kind }) => kind === "fail");
  // Of the steps that have not begun, only a command has a body.
  if (!why || body === "" || board.tasks.get(step?.workflow ?? "")?.status !== "failed") return undefined;
  const words = { text: why.body, by: from, at: why.at };
  return { ...words, kind: "stalled", item: task, waitingFor: HUMAN, isYours: true, actions: [] };
}

/** Each stands until its agent gets guidance of its own, or reports on the same work without a blocker. */
async function openBlockers(context: Context): Promise<Post[]> {
  const later = new Set<string>();
  const key = (...parts: unknown[]) => JSON.stringify(parts);
  const blockers: Post[] = [];
  for await (const post of currentRound(context)) {
    const { kind, from, to, project, about, blocker } = post;
    const own = key(from, project, about, blocker);
    const settlers = [key(from, project), key(from, null), key(from, project, about, undefined), own];
    if (blocker && !settlers.some((settler) => later.has(settler))) blockers.push(post);
    later.add(kind === "guidance" ? key(to, project) : own);
  }
  return blockers;
}

function postNeed(kind: Need["kind"], post: Post, actions: Need["actions"]): Need {
  const { blocker, body, from, createdAt } = post;
  return {
    kind,
    item: post,
    text: blocker ?? body,
    by: from,
    at: createdAt,
    waitingFor: HUMAN,
    isYours: true,
    actions,
  };
}
