import type { Action } from "../board/lifecycle.ts";
import { nextStep } from "../board/next-step.ts";
import { isOpen, type Origin, type Task } from "../board/task.ts";
import { oneLine, quoted, quotedBlock, shorten, type Text } from "../board/text.ts";
import { type Bridge, situationOf } from "../operations/bridge.ts";
import { outlook } from "../operations/outlook.ts";
import { textOf } from "../operations/read.ts";
import type { Sent } from "../operations/send.ts";
import { age, place, priorityCell, route, statusCell } from "./cells.ts";
import { codeFacts } from "./code.ts";
import { withOverlaps } from "./overlaps.ts";
import type { Cell, Reply, Table } from "./reply.ts";
import { taskJson } from "./task-json.ts";

/** Hosts cut a tool's output at about 30,000 characters, and would cut our next step off with it. */
const MAX_TEXT_CHARACTERS = 12_000;
const MAX_ENTRIES = 20;
const MAX_FILES = 50;

export async function sentReply({ task, isRepeat }: Sent, bridge: Bridge): Promise<Reply> {
  const parts = isRepeat
    ? [`That key was used for task ${task.id}, which is ${task.status}. Nothing new was sent.`]
    : [
        `Sent task ${task.id} to ${task.to ?? "anyone"}${place(task.project)}, at the ${task.permissions} level.`,
        ...(await prospects(task, bridge)),
      ];
  return {
    parts,
    next: `agentbridge ${isOpen(task) ? "wait" : "show"} ${task.id}`,
    json: () => taskJson(task, bridge),
  };
}

export async function changedReply(task: Task, action: Action, bridge: Bridge): Promise<Reply> {
  // Whoever claims a task needs to read it.
  if (action === "claim")
    return withOverlaps(await taskReply(task, bridge, { lead: `Claimed task ${task.id}.` }), task, bridge);
  const parts =
    action === "comment" ? [`Commented on task ${task.id}.`] : [standing(task), ...(await prospects(task, bridge))];
  const isOutOfHands = !isOpen(task) || action === "release";
  return {
    parts,
    next: isOutOfHands ? "agentbridge inbox" : nextOrWait(task, bridge),
    json: () => taskJson(task, bridge),
  };
}

export function standing({ id, status, to, from, reviewer }: Task): string {
  const turn = status === "input_required" ? from : status === "review_requested" ? reviewer : (to ?? "anyone");
  return `Task ${id} is ${status}${isOpen({ status }) ? `, for ${turn}` : ""}.`;
}

async function prospects(task: Task, bridge: Bridge): Promise<string[]> {
  const prospect = await outlook(task, bridge);
  return prospect ? [prospect.text] : [];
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
  const entries = full ? thread : thread.slice(-MAX_ENTRIES);
  let isCut =
    !full &&
    (entries.length < thread.length ||
      [task.files, task.changedFiles].some((files) => (files?.length ?? 0) > MAX_FILES));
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
  // The thread has as much room again, and the newest entries get it first.
  room = MAX_TEXT_CHARACTERS;
  const replies = [];
  for (const { kind, by, at, body } of entries.toReversed())
    replies.unshift(await section(`${by}, ${kind}, ${age(at)} ago`, body));
  return {
    parts: [...(lead ? [lead] : []), facts(task, full), ...body, ...replies],
    more: isCut ? `Some of it is left out: \`agentbridge show ${task.id} --full\`.` : undefined,
    next: nextOrWait(task, bridge),
    json: () => taskJson(task, bridge),
  };
}

function facts(task: Task, full = false): Table {
  const list = (items: string[] | undefined) =>
    items
      ?.slice(0, full ? undefined : MAX_FILES)
      .map((item) => quoted(item))
      .join(", ");
  const hold = task.notices.find((notice) => notice.hold);
  const optional = {
    Reviewer: task.reviewer ?? task.requiredReviewer,
    Skill: task.skill && quoted(task.skill),
    After: task.after?.join(", "),
    Files: list(task.files),
    Changed: list(task.changedFiles),
    ...codeFacts(task),
    Imported: task.origin && originText(task.origin),
    Delivery: isOpen(task) && task.to !== null ? task.delivery : undefined,
    "Held up": hold && `for ${hold.to}: ${oneLine(hold.hold?.detail ?? "")}`,
  };
  const present = Object.entries(optional).filter((field): field is [string, string] => Boolean(field[1]));
  const rows: Cell[][] = [
    [`Task ${task.id}`, oneLine(task.subject)],
    ["Status", statusCell(task.status)],
    ["Route", route(task) + place(task.project)],
    ["Priority", priorityCell(task.priority)],
    ["Level", task.permissions],
    ["Sent", `${age(task.createdAt)} ago`],
  ];
  const summary = [task.status, route(task) + place(task.project), task.priority, `${task.permissions} level`];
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
