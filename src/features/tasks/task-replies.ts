import { detailText } from "../../base/attempt-detail.ts";
import { HUMAN } from "../../base/names.ts";
import type { Suggestion } from "../../base/suggestion.ts";
import { suggest } from "../../base/suggestion.ts";
import { count, oneLine, quoted, quotedBlock, shorten, type Text } from "../../base/text.ts";
import { namedTasks, stuckBehind } from "../../board/inbox/dependencies.ts";
import { lineText, resultTitle } from "../../board/inbox/wording.ts";
import { checkText, landedText } from "../../board/landing/wording.ts";
import { isOnItsWay } from "../../board/model/landing.ts";
import { type Action, reviewerOf } from "../../board/model/lifecycle.ts";
import { hasHooks } from "../../board/model/presence.ts";
import { isOpen, type Origin, type Task, type ThreadEntry } from "../../board/model/task.ts";
import { lineCommentsOf, MAX_COMMENTS } from "../../board/tasks/calls.ts";
import { FORMER_BODY } from "../../board/tasks/evolve-edit.ts";
import { nextStep } from "../../board/tasks/next-step.ts";
import { deliveryWords, inWords } from "../../board/tasks/status-words.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { age, place, priorityCell, route, statusCell, statusText } from "../../replies/cells.ts";
import type { Cell, Reply, Table } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { claimedElsewhere } from "../items/checkouts.ts";
import { codeLines, codeRows } from "../items/code-text.ts";
import { dependenciesOf } from "../items/dependencies.ts";
import { consequences, dependencyList } from "../items/dependencies-text.ts";
import { type Forecast, forecast } from "../items/forecast.ts";
import { holdUp } from "../items/hold-up.ts";
import { offering } from "../items/list-replies.ts";
import { requestParts, textOf } from "../items/read.ts";
import { chosenFor, worktreeOf } from "../items/run-options.ts";
import { taskJson } from "../items/task-json.ts";
import { withOverlaps } from "../reservations/overlap-text.ts";
import type { Sent } from "./send.ts";

/** Hosts cut a tool's output at about 30,000 characters, and would cut our next step off with it. */
const MAX_TEXT_CHARACTERS = 12_000;
const MAX_ENTRIES = 20;
const MAX_FILES = 50;
const MAX_DEPENDENCIES = 10;
const MIN_RESULTS_CHARACTERS = 3000;

export async function sentReply({ task, isRepeat, routing }: Sent, context: Context): Promise<Reply<Shape<"Task">>> {
  const json = async () => ({ ...(await taskJson(task, context)), routing: routing ?? null });
  const next = suggest(isOpen(task) ? "wait" : "show", task.id);
  if (isRepeat) {
    return {
      parts: [`That key was used for task ${task.id}, which is ${inWords(task.status)}. Nothing new was sent.`],
      next,
      json,
    };
  }
  const lead = `Sent task ${task.id} to ${task.to ?? "anyone"}${place(task.project)}, at the ${task.permissions} level.`;
  const reply = { parts: [lead, ...(routing ? [routing.reason] : [])], next, json };
  return offering(context, withForecast(reply, await forecast(task, context), context));
}

export async function changedReply(
  task: Task,
  action: Action | "depend",
  context: Context,
): Promise<Reply<Shape<"Task">>> {
  // Whoever claims a task needs to read it.
  if (action === "claim") {
    const reply = await taskReply(task, context, { lead: `Claimed task ${task.id}.${whereToWork(task, context)}` });
    const more = [reply.more, otherEndings(task, context)].filter(Boolean).join("\n") || undefined;
    return withOverlaps({ ...reply, more }, task, context);
  }
  // A woken agent must not wait for an answer or a verdict: it ends its turn, and is woken with it.
  const isParked = context.caller.runLevel !== undefined && ["question", "review", "done"].includes(action);
  const isOutOfHands = !isOpen(task) || action === "release" || isParked;
  const step = isOutOfHands ? suggest("inbox") : nextOrWait(task, context);
  // Whoever answers or comments was waiting already, and knows how to.
  const isRepeated = step.verb === "wait" && (action === "answer" || action === "comment");
  const next =
    isRepeated && !context.caller.runLevel && hasHooks(context.caller.actor, callerViewOf(context)) ? undefined : step;
  const json = () => taskJson(task, context);
  if (action === "comment") {
    const { runsToTell } = await import("../items/post-forecast.ts");
    return offering(context, { parts: [`Commented on task ${task.id}.`, ...runsToTell(task, context)], next, json });
  }
  const effects =
    action === "depend"
      ? [`It now follows ${task.after ? namedTasks(task.after) : "no other task"}.`]
      : [...(await codeLines(task, action, context)), ...consequences(task, action, context)];
  const { parts, ...reply } = withForecast(
    { parts: [standing(task)], next, json },
    await forecast(task, context),
    context,
  );
  return offering(context, { ...reply, parts: [...parts, ...effects] });
}

/** A run has these in its prompt. */
function otherEndings({ id }: Task, { caller }: Context): string | undefined {
  if (caller.runLevel || caller.actor.name === HUMAN) return undefined;
  return `If it is unclear: \`agentbridge question ${id} --body '…'\`. If it cannot be done: \`agentbridge fail ${id} --body '…'\`.`;
}

/** A session may take a task that a run has begun. */
function whereToWork(task: Task, context: Context): string {
  const { id, runWorktree } = task;
  const checkouts = claimedElsewhere(task, context);
  if (checkouts) return ` ${checkouts}`;
  const isElsewhere = runWorktree && !isFar(runWorktree) && context.location.repository?.workTree !== runWorktree;
  return isElsewhere ? ` Its work so far is in a worktree, so go on there: \`agentbridge worktree path ${id}\`.` : "";
}

export function standing({ id, status, to, from, reviewer }: Task): string {
  const lead = `Task ${id} is ${inWords(status)}`;
  if (isOnItsWay({ status }) || !isOpen({ status })) return `${lead}.`;
  if (status === "input_required") return `${lead} from ${from}.`;
  if (status === "review_requested") return `${lead}, with ${reviewer}.`;
  return `${lead}${status === "changes_requested" ? " to" : ", for"} ${to ?? "anyone"}.`;
}

function withForecast<Json>(reply: Reply<Json>, prospect: Forecast | undefined, { caller }: Context): Reply<Json> {
  if (!prospect) return reply;
  const { text, waysOut, remedy } = prospect;
  const parts = [...reply.parts, text];
  if (waysOut) return { ...reply, parts, more: [reply.more ?? [], waysOut].flat().join("\n"), next: remedy };
  // The person would wait for what does not move by itself.
  const isVain = caller.actor.name === HUMAN && reply.next?.verb === "wait";
  return { ...reply, parts, next: (isVain && remedy) || reply.next };
}

function nextOrWait(task: Task, context: Context): Suggestion {
  const isHeldUp = context.caller.actor.name === HUMAN && task.notices.some(({ hold }) => hold);
  const otherwise = isOpen(task) ? suggest(isHeldUp ? "why" : "wait", task.id) : suggest("inbox");
  return nextStep(task, callerViewOf(context)) ?? otherwise;
}

export async function taskReply(
  task: Task,
  context: Context,
  { lead, full }: { lead?: string; full?: boolean } = {},
): Promise<Reply<Shape<"Task">>> {
  const thread = task.thread ?? [];
  const dependencies = await dependenciesOf(task, context);
  // Whoever takes the task must not go by a body that has been replaced.
  const latest = thread.filter(({ kind }) => kind !== FORMER_BODY).slice(-MAX_ENTRIES);
  const wanted = new Set([...latest, ...lineCommentsOf(task).slice(-MAX_COMMENTS)]);
  const entries = full ? thread : thread.filter((entry) => wanted.has(entry));
  const code = await codeRows(task, context, full ? Number.POSITIVE_INFINITY : MAX_FILES);
  const hasLongList = dependencies.length > MAX_DEPENDENCIES || (task.files?.length ?? 0) > MAX_FILES;
  let isCut = !full && (entries.length < thread.length || hasLongList || code.isCut);
  let room = MAX_TEXT_CHARACTERS;
  const section = async (heading: string, text: Text): Promise<string> => {
    if (text === "") return `${heading}.`;
    const block = quotedBlock(await textOf(context, text));
    const shown = full ? block : shorten(block, Math.max(room, 300));
    isCut ||= shown.length < block.length;
    room -= shown.length;
    return `${heading}:\n${shown}`;
  };

  const body = task.body === "" ? [] : [await section(`${task.from} wrote`, task.body)];
  // Results share what the body has left, so that a long one cannot crowd out the others.
  const completed = dependencies
    .filter(({ status }) => status === "completed")
    .slice(0, full ? undefined : MAX_DEPENDENCIES);
  const share = Math.max(room, MIN_RESULTS_CHARACTERS) / completed.length;
  const results = [];
  for (const dependency of completed) {
    room = Math.floor(share);
    results.push(await section(resultTitle(dependency), dependency.result ?? ""));
  }
  // The thread has as much room again, and the newest entries get it first.
  room = MAX_TEXT_CHARACTERS;
  const replies = [];
  for (const entry of entries.toReversed()) replies.unshift(await section(headingOf(entry), entry.body));
  const request = await requestParts(task, context);
  const reply = {
    parts: [
      ...(lead ? [lead] : []),
      facts(task, dependencies, code.rows, full),
      ...body,
      ...results,
      ...replies,
      ...request,
    ],
    more: isCut ? `Some of it is left out: \`agentbridge show ${task.id} --full\`.` : undefined,
    next: nextOrWait(task, context),
    json: () => taskJson(task, context),
  };
  const prospect = task.held && (await holdUp(task, context, stuckBehind(task, context.store.state)));
  return offering(context, withForecast(reply, prospect, context), true);
}

function headingOf({ kind, by, at, line, to, how, forced }: ThreadEntry): string {
  const note = forced ? "forced" : how?.replace("_", " ");
  return `${by}, ${kind === "putOff" ? "put off" : kind.replaceAll("_", " ")}${to ? ` to ${to}` : ""}${note ? ` (${note})` : ""}${lineText(line)}, ${age(at)} ago`;
}

function facts(task: Task, dependencies: Task[], code: Record<string, string | undefined>, full = false): Table {
  const list = (items: string[] | undefined) =>
    items
      ?.slice(0, full ? undefined : MAX_FILES)
      .map((item) => quoted(item))
      .join(", ");
  const hold = task.notices.find((notice) => notice.hold);
  const worktree = worktreeOf(task);
  const optional = {
    Reviewer: reviewerOf(task),
    Run: task.runId,
    Denied: task.deniedCalls ? count(task.deniedCalls, "call") : undefined,
    Options: optionsText(task),
    Worktree: worktree && quoted(worktree),
    Lands: task.landing?.landed ? undefined : task.land?.mode,
    Check: checkText(task) ?? list(task.land?.checks),
    // Work in the checkout is recorded as landed when it is handed in, before its check and its review.
    Landed: task.landing?.landed && !isOpen(task) ? landedText(task.landing.landed) : undefined,
    Workflow: task.step?.workflow,
    Skill: task.skill && quoted(task.skill),
    After: dependencyList(task, dependencies, full ? dependencies.length : MAX_DEPENDENCIES),
    Files: list(task.files),
    ...code,
    Imported: task.origin && originText(task.origin),
    Delivery: isOpen(task) && task.to !== null && !task.held && !isOnItsWay(task) ? deliveryWords(task) : undefined,
    "Held up": hold && `for ${hold.to}: ${detailText(hold.hold?.detail ?? "")}`,
  };
  const present = Object.entries(optional).filter((field): field is [string, string] => Boolean(field[1]));
  const rows: Cell[][] = [
    [`Task ${task.id}`, oneLine(task.subject)],
    ["Status", statusCell(task)],
    ["Route", route(task) + place(task.project)],
    ["Priority", priorityCell(task.priority)],
    // Each step of a workflow has a level of its own.
    ...(task.workflow ? [] : [["Level", task.permissions]]),
    ["Sent", `${age(task.createdAt)} ago`],
  ];
  const summary = [statusText(task), route(task) + place(task.project), task.priority];
  if (!task.workflow) summary.push(`${task.permissions} level`);
  return {
    rows: [...rows, ...present],
    plain: [
      `Task ${task.id} ${quoted(task.subject)}: ${summary.join(", ")}`,
      ...present.map((field) => field.join(": ")),
    ],
  };
}

function optionsText(task: Task): string {
  const wordOf = (value: unknown) => (typeof value === "number" ? value : quoted(String(value), 300));
  const options = Object.entries(chosenFor(task));
  return options.map(([name, value]) => (value === true ? name : `${name} ${wordOf(value)}`)).join(", ");
}

function originText({ id, source, details = {} }: Origin): string {
  const extras = Object.entries(details).map(([field, value]) => `${oneLine(field)} ${quoted(value, 300)}`);
  return [`${quoted(id, 200)} of ${oneLine(source)}`, ...extras].join(", ");
}
