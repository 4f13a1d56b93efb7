// What a key can do to an item. Each opens a form that names the item, and calls one operation.
import { possibleActions } from "../board/decide.ts";
import { dutyOf } from "../board/duty.ts";
import { acknowledgements } from "../board/inbox.ts";
import { type Action, isAllowedFrom, nameInRole, TRANSITIONS } from "../board/lifecycle.ts";
import type { Post } from "../board/post.ts";
import { waitsFor } from "../board/post-inbox.ts";
import type { Run } from "../board/run.ts";
import { HUMAN, PRIORITIES, type Task } from "../board/task.ts";
import { cancelRun } from "../operations/await-run.ts";
import { type Bridge, situationOf } from "../operations/bridge.ts";
import { change } from "../operations/change.ts";
import { dismiss } from "../operations/dismiss.ts";
import { guide } from "../operations/guide.ts";
import { message } from "../operations/messages.ts";
import { showPost } from "../operations/posts.ts";
import { inProjectOf } from "../operations/project-of.ts";
import { send } from "../operations/send.ts";
import { wake } from "../operations/wake.ts";
import { place } from "../present/cells.ts";
import { wakeReply } from "../present/delivery.ts";
import type { Reply } from "../present/reply.ts";
import { headline } from "../present/run.ts";
import { changedReply, sentReply } from "../present/task.ts";
import type { Field, FormSpec } from "./form.ts";

export interface Offer extends FormSpec {
  key: string;
}

const text = (label: string, hint?: string): Field => ({ name: "body", label, hint, isRequired: !hint, isLong: true });
const PRIORITY: Field = { name: "priority", label: "Priority", choices: PRIORITIES, isExtra: true };
const priorityIn = (value: string | undefined) => PRIORITIES.find((priority) => priority === value);

const STEPS: { key: string; action: Action; verb: string; title: string; fields: Field[] }[] = [
  { key: "a", action: "answer", verb: "answer", title: "Answer task #", fields: [text("Answer")] },
  { key: "y", action: "approve", verb: "approve", title: "Approve task #", fields: [text("Remarks", "optional")] },
  { key: "b", action: "changes", verb: "send back", title: "Ask for changes to task #", fields: [text("Changes")] },
  { key: "t", action: "claim", verb: "take", title: "Take task #", fields: [] },
  { key: "d", action: "done", verb: "finish", title: "Finish task #", fields: [text("Result", "optional")] },
  { key: "f", action: "fail", verb: "decline", title: "Decline task #", fields: [text("Why")] },
  {
    key: "r",
    action: "reassign",
    verb: "reassign",
    title: "Reassign task #",
    fields: [{ name: "to", label: "To", isName: true, isRequired: true }],
  },
  { key: "x", action: "cancel", verb: "cancel", title: "Cancel task #?", fields: [text("Why", "optional")] },
  { key: "o", action: "reopen", verb: "reopen", title: "Reopen task #", fields: [text("What is left", "optional")] },
  { key: "c", action: "comment", verb: "comment", title: "Comment on task #", fields: [text("Comment")] },
];

/** Those that act on some kind of item. */
export const ITEM_KEYS = [...STEPS.map(({ key }) => key), "w", "m", "g"];

export function taskOffers(task: Task, bridge: Bridge): Offer[] {
  const { id } = task;
  const situation = situationOf(bridge);
  const allowed = possibleActions(task, situation);
  const offers = STEPS.filter(({ action }) => allowed.includes(action)).map(
    ({ action, title, ...step }): Offer => ({
      ...step,
      title: title.replace("#", id),
      async submit({ body, to }, everywhere) {
        const there = await inProjectOf(everywhere, id);
        const changed = await change(there, { action, id, body: body || undefined, to, wake: true });
        return action === "claim" ? `Claimed task ${id}.` : sentences(await changedReply(changed, action, there));
      },
    }),
  );
  if (task.status === "failed" && acknowledgements([task], situation).length > 0) offers.push(dismissOffer(id));
  const due = dutyOf(task, situation)?.to;
  return due && due !== HUMAN ? [...offers, wakeOffer(due, id)] : offers;
}

function dismissOffer(id: string): Offer {
  const submit = async (_: unknown, everywhere: Bridge) => {
    await dismiss(await inProjectOf(everywhere, id), { ids: [id] });
    return `The failure of task ${id} is dismissed.`;
  };
  return { key: "d", verb: "dismiss", title: `Dismiss the failure of task ${id}`, fields: [], submit };
}

/** Why this key does nothing to a task, if it does something to others. */
export function whyNot(key: string, task: Task): string | undefined {
  if (key === "w") return `Task ${task.id} waits for no agent.`;
  const action = STEPS.find((step) => step.key === key)?.action;
  if (!action) return undefined;
  const { who, done } = TRANSITIONS[action];
  if (!isAllowedFrom(action, task.status) || who === "anyone")
    return `Task ${task.id} is ${task.status}, so it cannot be ${done}.`;
  return `Task ${task.id} cannot be ${done} by you now. Its ${who} is ${nameInRole(who, task) ?? "nobody yet"}.`;
}

export function postOffers(post: Post, bridge: Bridge): Offer[] {
  const { id, kind, from, project } = post;
  const { name } = bridge.caller.actor;
  const there = (everywhere: Bridge) => inProjectOf(everywhere, id);
  if (from === name) return [];
  if (kind === "checkpoint") return [{ ...guideOffer(from, project, there), key: "a", verb: "answer" }];
  if (kind !== "message") return [];
  const reply = messageOffer(from, project, there);
  const markRead = async (_: unknown, everywhere: Bridge) => {
    await showPost(await there(everywhere), id);
    return `Message ${id} is marked as read.`;
  };
  const answer: FormSpec["submit"] = async (values, everywhere) => {
    const outcome = await reply.submit(values, everywhere);
    await markRead(values, everywhere);
    return outcome;
  };
  return [
    { ...reply, key: "a", verb: "answer", submit: answer },
    ...(waitsFor(post, name)
      ? [{ key: "d", verb: "dismiss", title: `Dismiss message ${id}`, fields: [], submit: markRead }]
      : []),
  ];
}

export function runOffers({ id, end }: Run): Offer[] {
  const submit = async (_: unknown, bridge: Bridge) => headline(await cancelRun(bridge, id));
  return end ? [] : [{ key: "x", verb: "cancel", title: `Cancel ${id}?`, fields: [], submit }];
}

export function agentOffers(name: string, bridge: Bridge): Offer[] {
  const { project } = situationOf(inFolder(bridge));
  return [messageOffer(name, project, inFolder), guideOffer(name, project, inFolder), wakeOffer(name)];
}

export function sendOffer(bridge: Bridge, to?: string): Offer {
  return {
    key: "s",
    verb: "send",
    title: `New task${place(situationOf(inFolder(bridge)).project) || " outside any project"}`,
    fields: [
      { name: "to", label: "To", isName: true, hint: "anyone", value: to },
      { name: "subject", label: "Subject", isRequired: true },
      text("Details", "optional"),
      PRIORITY,
      { name: "reviewer", label: "Reviewer", isName: true, hint: "none", isExtra: true },
    ],
    async submit({ to, subject, body, priority, reviewer }, everywhere) {
      const here = inFolder(everywhere);
      const names = { to: to?.trim() || undefined, reviewer: reviewer?.trim() || undefined };
      const sent = await send(here, { ...names, subject, body, priority: priorityIn(priority), wake: true });
      return sentences(await sentReply(sent, here));
    },
  };
}

/** What is new belongs to the project of the folder, or to the one that was chosen. */
function inFolder(bridge: Bridge): Bridge {
  return { ...bridge, isEverywhere: false };
}

type Placing = (everywhere: Bridge) => Bridge | Promise<Bridge>;

function guideOffer(to: string, project: string | null, placed: Placing): Offer {
  return {
    key: "g",
    verb: "guide",
    title: `Guidance for ${to}${place(project)}`,
    fields: [text("Directive"), PRIORITY],
    async submit({ body, priority }, bridge) {
      const request = { to, directive: body, priority: priorityIn(priority), wake: true };
      return `Sent guidance ${(await guide(await placed(bridge), request)).post?.id} to ${to}.`;
    },
  };
}

function messageOffer(to: string, project: string | null, placed: Placing): Offer {
  return {
    key: "m",
    verb: "message",
    title: `Message to ${to}${place(project)}`,
    fields: [text("Message"), PRIORITY],
    async submit({ body, priority }, bridge) {
      const { id } = await message(await placed(bridge), { to, body, priority: priorityIn(priority), wake: true });
      return `Sent message ${id} to ${to}.`;
    },
  };
}

function wakeOffer(name: string, taskId?: string): Offer {
  return {
    key: "w",
    verb: "wake",
    title: `Wake ${name}?`,
    fields: [],
    async submit(_, everywhere) {
      const bridge = taskId ? await inProjectOf(everywhere, taskId) : everywhere;
      return sentences(wakeReply(await wake(bridge, name), bridge));
    },
  };
}

function sentences({ parts }: Reply): string {
  return parts.filter((part) => typeof part === "string").join(" ");
}
