import { detailText } from "../board/attempt-detail.ts";
import { namedTasks, stuckBehind } from "../board/dependencies.ts";
import { type Action, reviewerOf } from "../board/lifecycle.ts";
import { nextStep } from "../board/next-step.ts";
import { isOpen, type Origin, type Task } from "../board/task.ts";
import { oneLine, quoted, quotedBlock, shorten, type Text } from "../board/text.ts";
import { resultTitle } from "../board/wording.ts";
import { type Bridge, situationOf } from "../operations/bridge.ts";
import { dependenciesOf } from "../operations/dependencies.ts";
import { holdUp } from "../operations/hold-up.ts";
import { type Outlook, outlook } from "../operations/outlook.ts";
import { textOf } from "../operations/read.ts";
import type { Sent } from "../operations/send.ts";
import { age, place, priorityCell, route, statusCell, statusWord } from "./cells.ts";
import { codeLines, codeRows } from "./code.ts";
import { consequences, dependencyList } from "./dependencies.ts";
import { withOverlaps } from "./overlaps.ts";
import type { Cell, Reply, Table } from "./reply.ts";
import { taskJson } from "./task-json.ts";

/** Hosts cut a tool's output at about 30,000 characters, and would cut our next step off with it. */
const MAX_TEXT_CHARACTERS = 12_000;
const MAX_ENTRIES = 20;
const MAX_FILES = 50;
const MAX_DEPENDENCIES = 10;
const MIN_RESULTS_CHARACTERS = 3000;

export async function sentReply({ task, isRepeat, routing }: Sent, bridge: Bridge): Promise<Reply> {
  const json = async () => ({ ...(await taskJson(task, bridge)), routing: routing ?? null });
  const next = `agentbridge ${isOpen(task) ? "wait" : "show"} ${task.id}`;
  if (isRepeat) {
    return {
      parts: [`That key was used for task ${task.id}, which is ${task.status}. Nothing new was sent.`],
      next,
      json,
    };
  }
  const lead = `Sent task ${task.id} to ${task.to ?? "anyone"}${place(task.project)}, at the ${task.permissions} level.`;
  return withOutlook({ parts: [lead, ...(routing ? [routing.reason] : [])], next, json }, await outlook(task, bridge));
}

export async function changedReply(task: Task, action: Action | "depend", bridge: Bridge): Promise<Reply> {
  // Whoever claims a task needs to read it.
  if (action === "claim")
    return withOverlaps(await taskReply(task, bridge, { lead: `Claimed task ${task.id}.` }), task, bridge);
  // A woken agent must not wait for an answer or a verdict: it ends its turn, and is woken with it.
  const isParked = bridge.caller.runLevel !== undefined && ["question", "review", "done"].includes(action);
  const isOutOfHands = !isOpen(task) || action === "release" || isParked;
  const next = isOutOfHands ? "agentbridge inbox" : nextOrWait(task, bridge);
  const json = () => taskJson(task, bridge);
  if (action === "comment") return { parts: [`Commented on task ${task.id}.`], next, json };
  const effects =
    action === "depend"
      ? [`It now follows ${task.after ? namedTasks(task.after) : "no other task"}.`]
      : [...(await codeLines(task, action, bridge)), ...consequences(task, action, bridge)];
  const { parts, ...reply } = withOutlook({ parts: [standing(task)], next, json }, await outlook(task, bridge));
  return { ...reply, parts: [...parts, ...effects] };
}

export function standing({ id, status, to, from, reviewer }: Task): string {
  const turn = status === "input_required" ? from : status === "review_requested" ? reviewer : (to ?? "anyone");
  return `Task ${id} is ${status}${isOpen({ status }) ? `, for ${turn}` : ""}.`;
}

function withOutlook(reply: Reply, prospect: Outlook | undefined): Reply {
  if (!prospect) return reply;
  const { text, waysOut, remedy } = prospect;
  const parts = [...reply.parts, text];
  return waysOut
    ? { ...reply, parts, more: [reply.more ?? [], waysOut].flat().join("\n"), next: remedy }
    : { ...reply, parts };
}

function nextOrWait(task: Task, bridge: Bridge): string {
  return nextStep(task, situationOf(bridge)) ?? `agentbridge ${isOpen(task) ? `wait ${task.id}` : "inbox"}`;
}

export async function taskReply(
  task: Task,
  bridge: Bridge,
  { lead, full }: { lead?: string; full?: boolean } = {},
): Promise<Reply> {
  const thread = task.thread ?? [];
  const dependencies = await dependenciesOf(task, bridge);
  const entries = full ? thread : thread.slice(-MAX_ENTRIES);
  const code = await codeRows(task, bridge, full ? Number.POSITIVE_INFINITY : MAX_FILES);
  const hasLongList = dependencies.length > MAX_DEPENDENCIES || (task.files?.length ?? 0) > MAX_FILES;
  let isCut = !full && (entries.length < thread.length || hasLongList || code.isCut);
  let room = MAX_TEXT_CHARACTERS;
  const section = async (heading: string, text: Text): Promise<string> => {
    if (text === "") return `${heading}.`;
    const block = quotedBlock(await textOf(bridge, text));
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
  for (const { kind, by, at, body } of entries.toReversed())
    replies.unshift(await section(`${by}, ${kind}, ${age(at)} ago`, body));
  const reply = {
    parts: [...(lead ? [lead] : []), facts(task, dependencies, code.rows, full), ...body, ...results, ...replies],
    more: isCut ? `Some of it is left out: \`agentbridge show ${task.id} --full\`.` : undefined,
    next: nextOrWait(task, bridge),
    json: () => taskJson(task, bridge),
  };
  return withOutlook(reply, task.held && (await holdUp(task, bridge, stuckBehind(task, bridge.store.state))));
}

function facts(task: Task, dependencies: Task[], code: Record<string, string | undefined>, full = false): Table {
  const list = (items: string[] | undefined) =>
    items
      ?.slice(0, full ? undefined : MAX_FILES)
      .map((item) => quoted(item))
      .join(", ");
  const hold = task.notices.find((notice) => notice.hold);
  const optional = {
    Reviewer: reviewerOf(task),
    Run: task.job,
    Workflow: task.step?.workflow,
    Skill: task.skill && quoted(task.skill),
    After: dependencyList(task, dependencies, full ? dependencies.length : MAX_DEPENDENCIES),
    Files: list(task.files),
    ...code,
    Imported: task.origin && originText(task.origin),
    Delivery: isOpen(task) && task.to !== null && !task.held ? task.delivery : undefined,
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
  const summary = [statusWord(task), route(task) + place(task.project), task.priority];
  if (!task.workflow) summary.push(`${task.permissions} level`);
  return {
    rows: [...rows, ...present],
    plain: [
      `Task ${task.id} ${quoted(task.subject)}: ${summary.join(", ")}`,
      ...present.map((field) => field.join(": ")),
    ],
  };
}

function originText({ id, source, details = {} }: Origin): string {
  const extras = Object.entries(details).map(([field, value]) => `${oneLine(field)} ${quoted(value, 300)}`);
  return [`${quoted(id, 200)} of ${oneLine(source)}`, ...extras].join(", ");
}
