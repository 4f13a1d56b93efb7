import { BridgeError } from "../../base/errors.ts";
import { HUMAN } from "../../base/names.ts";
import { commandOf, suggest } from "../../base/suggestion.ts";
import { describeHolder, holds, isUpForGrabs, wasDisplaced } from "../inbox/claims.ts";
import { describeUnmet } from "../inbox/dependencies.ts";
import { batchesFor } from "../inbox/inbox.ts";
import { isOffered } from "../inbox/windows.ts";
import type { BoardEvent, ChangeDetails } from "../model/events.ts";
import { isOnItsWay } from "../model/landing.ts";
import {
  ACTIONS,
  type Action,
  bindingReviewer,
  isAllowedFrom,
  mayAct,
  nameInRole,
  TRANSITIONS,
} from "../model/lifecycle.ts";
import { byUrgency, isClaimable, type Line, rankOfPriority, type Task } from "../model/task.ts";
import { firstIds, type Outline, type Summary } from "../model/task-table.ts";
import { type CallerView, type Decision, isVisible, ownRun, type Placed, suitsRun } from "../model/view.ts";
import { type Meant, objectionOfAge } from "./calls.ts";
import { moveTask } from "./move.ts";
import { nextStep } from "./next-step.ts";
import { inWords } from "./status-words.ts";

export interface Change extends Omit<ChangeDetails, "quiet"> {
  action: Action;
  meant?: Meant;
  /** They go with a verdict, whose notice speaks for them too. */
  comments?: { line: Line; body: string }[];
}

export interface ChangeDecision extends Decision {
  /** The command fails, although its events are stored. */
  refusal?: BridgeError;
}

/** Decides one step of the lifecycle. `task` may have come from the archive. Throws when nothing is to be stored. */
export function decideChange(task: Task, change: Change, view: CallerView): ChangeDecision {
  const { action, body } = change;
  const { board, actor } = view;
  // An agent repeats a call whose reply it lost. Without a session, the second claim could be anyone's.
  const isRepeat = task.status === "working" && !task.holder?.parked && task.holder?.session !== undefined;
  if (action === "claim" && isRepeat && !task.runId && holds(task, view)) return { events: [] };

  const restore: BoardEvent[] = board.tasks.has(task.id)
    ? []
    : [{ type: "task.restored", task: task.id, record: task }];
  const refusal = objection(task, change, view) ?? objectionOfAge(task, action, change.meant ?? {}, view);
  if (!refusal) {
    const { action: _, meant: __, comments = [], wake, ...details } = change;
    const remarks = comments.map((comment) => moveTask(task, "comment", { ...comment, quiet: true }));
    // An agent that releases what it has begun says "not now", which a launch would at once undo.
    const isPutOff = action === "release" && task.status === "working" && !task.takenFrom;
    const wakes = wake && !isPutOff ? { wake } : {};
    if (action === "done" || action === "review") details.reviewer ??= bindingReviewer(task);
    return { events: [...restore, ...remarks, moveTask(task, action, { ...details, ...wakes })] };
  }
  if (!body || !REPORTS.has(action) || !wasDisplaced(task, view)) throw refusal;
  const message = `${refusal.message} The claim is no longer ${actor.name}'s; your text was kept in the thread.`;
  return {
    events: [...restore, { type: "task.noted", task: task.id, kind: "late_result", body }],
    refusal: new BridgeError("CONFLICT", message, refusal.next),
  };
}

/** The steps that the caller may take now. */
export function possibleActions(task: Task, view: CallerView): Action[] {
  return ACTIONS.filter((action) => isAllowedFrom(action, task.status) && mayAct(view.actor.name, action, task)).filter(
    (action) => !objection(task, { action }, view),
  );
}

const REPORTS: ReadonlySet<Action> = new Set(["done", "review", "fail"]);

function objection(task: Task, { action, reviewer }: Change, view: CallerView): BridgeError | undefined {
  const { id, status, holder } = task;
  const { who, done } = TRANSITIONS[action];
  const refuse = (code: "CONFLICT" | "NOT_ALLOWED", message: string) =>
    new BridgeError(code, message, `Run \`${commandOf(nextStep(task, view) ?? suggest("show", id))}\`.`);

  if (who !== "anyone" && !mayAct(view.actor.name, action, task)) {
    // Whoever comes second to an open task has lost a race, not overstepped a role.
    if (action === "claim" && task.unassigned)
      return refuse("CONFLICT", `Task ${id} was already claimed by ${task.to}.`);
    // A word that is no verdict, such as "reject", was read as a request for a review.
    if (action === "review" && status === "review_requested" && mayAct(view.actor.name, "approve", task)) {
      const message = `Task ${id} waits for your verdict, which is either approve or changes.`;
      const next = `Run \`agentbridge review ${id} --verdict changes --body '…'\` or \`agentbridge review ${id} --verdict approve\`.`;
      return new BridgeError("NOT_ALLOWED", message, next);
    }
    const name = nameInRole(who, task);
    if (name === null) return refuse("NOT_ALLOWED", `Task ${id} has no assignee yet, so it cannot be ${done}.`);
    const message = `Task ${id} can be ${done} only by its ${who}, ${name}. You are ${view.actor.name}.`;
    return refuse("NOT_ALLOWED", message);
  }
  if (!isAllowedFrom(action, status)) {
    const isHandedIn = status === "review_requested" && (action === "done" || action === "review");
    const way = isHandedIn ? " To hand it in again, ask its reviewer in a comment for the verdict changes." : "";
    return refuse("CONFLICT", `Task ${id} is ${inWords(status)}, so it cannot be ${done}.${way}`);
  }
  const ofCode = objectionOfCode(task, action);
  if (ofCode) return ofCode;
  const workflow = task.workflow ? id : task.step?.workflow;
  const isMoved = who === "assignee" || action === "reassign";
  if ((isMoved && (task.workflow || task.step?.waits)) || (action === "reopen" && workflow)) {
    const next = `Run \`agentbridge workflow show ${workflow}\`.`;
    return new BridgeError(
      "CONFLICT",
      `Task ${id} is in the hands of workflow ${workflow}, so it cannot be ${done}.`,
      next,
    );
  }
  if (who === "assignee" && task.runId) {
    return refuse("CONFLICT", `Task ${id} belongs to ${task.runId}, whose final message completes it.`);
  }
  const unpassable = action === "release" && status === "pending" && whyNotPassedOn(task, view);
  if (unpassable) return refuse("CONFLICT", `Task ${id} is pending, and ${unpassable}.`);
  if (action === "claim" && task.held) {
    const message = `Task ${id} waits for ${describeUnmet(task)}, so it cannot be claimed yet.`;
    const next = `Run \`agentbridge board --ready\` to see what can be, or \`agentbridge wait ${id}\`.`;
    return new BridgeError("CONFLICT", message, next);
  }

  if (who === "assignee" && status === "working" && holder && !isUpForGrabs(task, view)) {
    if (action === "claim" || !holds(task, view)) {
      return refuse("CONFLICT", `Task ${id} is held by ${describeHolder(holder)}.`);
    }
  }
  // A session that names a task may take even one that is kept for a run.
  const run = ownRun(view);
  if (action === "claim" && run && !suitsRun(task, run, view.board)) {
    return refuse(
      "CONFLICT",
      `Task ${id} needs another folder, permission level or options than this run's; it gets its own run.`,
    );
  }
  const bound = reviewer && bindingReviewer(task);
  if (bound && reviewer !== bound) {
    const message = task.requiredReviewer
      ? `${task.from} chose ${bound} to review task ${id}.`
      : `Changes to task ${id} were asked for, so it goes back to ${bound} for review.`;
    return refuse("NOT_ALLOWED", message);
  }
  return undefined;
}

function whyNotPassedOn(task: Task, view: CallerView): string | undefined {
  if (task.to === HUMAN) return "no run can do the person's tasks";
  if (ownRun(view)) return "only an open session can pass a task on to a run";
  return task.held && `waits for ${describeUnmet(task)}`;
}

export function objectionOfCode(task: Task, action: Action): BridgeError | undefined {
  const { id, status, landing = {} } = task;
  const refuse = (message: string, next: string) =>
    new BridgeError("CONFLICT", message, `Run \`agentbridge ${next} ${id}\`.`);
  if (action !== "comment" && (landing.isWriting || landing.wants === "undo"))
    return refuse(`The files of task ${id} are being written to the checkout at this moment.`, "wait");
  if (action === "undo" && !landing.landed && !landing.stint)
    return refuse(`Nothing of task ${id} has landed, so it cannot be undone.`, "show");
  if (action !== "land") return undefined;
  // One that nobody has asked to land may be just about to be held until somebody does.
  if (isOnItsWay(task))
    return landing.hold || status === "checking" || landing.isHandedIn || landing.wants !== "land"
      ? undefined
      : refuse(`Task ${id} is landing already.`, "wait");
  const hasChange = landing.isUnlanded || (task.runWorktree && status !== "completed");
  return hasChange ? undefined : refuse(`Task ${id} has no change that is still to land.`, "show");
}

/** The task meant by a command that names none. */
export function impliedTask(action: Action, view: CallerView): Task {
  const { board, actor } = view;
  const next = action === "claim" && nextToClaim(view);
  if (next) return next;
  const mayFit = (task: Pick<Summary, "status"> & Placed) =>
    isAllowedFrom(action, task.status) && isVisible(task, view);
  const tasks = board.tasks.where((task) => mayFit(task) && mayAct(actor.name, action, task), mayFit);
  const candidates = withinRole(tasks, action, view);
  const fitting = action === "claim" ? readyToClaim(candidates, view) : withinReach(candidates, action, view);

  const [first] = fitting;
  if (!first) {
    const begun = candidates.find((task) => task.status === "working" && isUpForGrabs(task, view));
    if (action === "claim" && begun) {
      const message = `${actor.name} has no new task that can be claimed. Task ${begun.id} was begun, and is in nobody's hands.`;
      throw new BridgeError("NOT_FOUND", message, `To go on with it, run \`agentbridge claim ${begun.id}\`.`);
    }
    const [unclaimed] = action !== "claim" && TRANSITIONS[action].who === "assignee" ? claimQueue(view) : [];
    const early = candidates.find(({ held }) => held);
    const note = early ? ` Task ${early.id} waits for ${describeUnmet(early)}.` : "";
    const message = `${actor.name} has no task that can be ${TRANSITIONS[action].done}.${action === "claim" ? note : ""}`;
    const next = unclaimed
      ? `Task ${unclaimed.id} has to be claimed first: \`agentbridge claim ${unclaimed.id}\`.`
      : "Run `agentbridge inbox` to see what waits.";
    throw new BridgeError("NOT_FOUND", message, next);
  }
  if (fitting.length === 1 || action === "claim") return first;
  const ids = fitting.slice(0, 10).map(({ id }) => id);
  const message = `${fitting.length} tasks can be ${TRANSITIONS[action].done}: ${ids.join(", ")}${fitting.length > 10 ? ", …" : ""}.`;
  throw new BridgeError("AMBIGUOUS", message, "Repeat the command with the task's id.");
}

/** The first of `claimQueue`, found without reading the rest. */
function nextToClaim(view: CallerView): Task | undefined {
  const { board, actor } = view;
  const isReady = (task: Outline) =>
    isClaimable(task) && mayAct(actor.name, "claim", task) && isVisible(task, view) && isOffered(task, view);
  const ready = batchesFor(view).filter(({ task }) => isReady(task));
  const ids = firstIds(
    ready.map(({ task, ids }) => ({ rank: rankOfPriority(task), ids })),
    1,
  );
  const inPrompt = ownRun(view)?.items.map(({ task }) => task) ?? [];
  const tasks = [...new Set([...ids, ...inPrompt])].flatMap((id) => board.tasks.get(id) ?? []);
  return readyToClaim(withinRole(tasks, "claim", view), view)[0];
}

/** All that the caller could claim, in the order in which a claim takes them. */
export function claimQueue(view: CallerView): Task[] {
  const tasks = view.board.tasks.where(({ status }) => isAllowedFrom("claim", status));
  return readyToClaim(withinRole(tasks, "claim", view), view);
}

function withinRole(tasks: Task[], action: Action, view: CallerView): Task[] {
  return tasks
    .filter((task) => isAllowedFrom(action, task.status) && mayAct(view.actor.name, action, task))
    .filter((task) => isVisible(task, view))
    .sort(byUrgency);
}

/** A run means what it was launched for, before anything older that was sent with `--no-wake`. */
function readyToClaim(tasks: Task[], view: CallerView): Task[] {
  const run = ownRun(view);
  const ready = tasks.filter((task) => isClaimable(task) && isOffered(task, view));
  const inPrompt = ready.filter(({ id }) => run?.items.some(({ task }) => task === id));
  return inPrompt.length > 0 ? inPrompt : ready;
}

/** An assignee means the work in its own hands, if it has any. */
function withinReach(tasks: Task[], action: Action, view: CallerView): Task[] {
  if (TRANSITIONS[action].who !== "assignee") return tasks;
  const held = tasks.filter((task) => task.status === "working" && holds(task, view));
  if (held.length > 0) return held;
  // Passing a task on starts a run, so it has to be named.
  const mayBeUnclaimed = action !== "release";
  return tasks.filter((task) => (task.status === "working" ? isUpForGrabs(task, view) : mayBeUnclaimed && !task.held));
}
