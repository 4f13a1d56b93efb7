// What a key can do to an item. Each opens a form that names the item, and calls one operation.

import { HUMAN } from "../base/names.ts";
import { acknowledgements } from "../board/inbox/inbox.ts";
import { isAllowedFrom, nameInRole, needs, TRANSITIONS } from "../board/model/lifecycle.ts";
import type { Post } from "../board/model/post.ts";
import type { Run } from "../board/model/run.ts";
import { PRIORITIES, type Task } from "../board/model/task.ts";
import { dutyOf } from "../board/oversight/duty.ts";
import { waitsFor } from "../board/posts/post-inbox.ts";
import { keyedActions } from "../board/tasks/action-wording.ts";
import { possibleActions } from "../board/tasks/decide.ts";
import { type Context, callerViewOf } from "../context/context.ts";
import { inProjectOf } from "../context/project-of.ts";
import { wakeReply } from "../features/delivery/replies.ts";
import { wake } from "../features/delivery/wake.ts";
import { guide } from "../features/guidance/guide.ts";
import { showPost } from "../features/items/posts.ts";
import { message } from "../features/notes/messages.ts";
import { cancelRun } from "../features/runs/await-run.ts";
import { headline } from "../features/runs/run-replies.ts";
import { change } from "../features/tasks/change.ts";
import { dismiss } from "../features/tasks/dismiss.ts";
import { send } from "../features/tasks/send.ts";
import { changedReply, sentReply } from "../features/tasks/task-replies.ts";
import { place } from "../replies/cells.ts";
import type { Reply } from "../replies/reply.ts";
import type { Field, FormSpec } from "./form.ts";

export interface Offer extends FormSpec {
  key: string;
}

const text = (label: string, hint?: string): Field => ({ name: "body", label, hint, isRequired: !hint, isLong: true });
const PRIORITY: Field = { name: "priority", label: "Priority", choices: PRIORITIES, isExtra: true };
const priorityIn = (value: string | undefined) => PRIORITIES.find((priority) => priority === value);

const STEPS = keyedActions().map(({ text: label, ...step }) => {
  const to: Field[] = needs(step.action, "to") ? [{ name: "to", label: "To", isName: true, isRequired: true }] : [];
  return { ...step, fields: label ? [...to, text(label, needs(step.action, "body") ? undefined : "optional")] : to };
});

/** Those that act on some kind of item. */
export const ITEM_KEYS = [...STEPS.map(({ key }) => key), "w", "m", "g"];

export function taskOffers(task: Task, context: Context): Offer[] {
  const { id } = task;
  const view = callerViewOf(context);
  const allowed = possibleActions(task, view);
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
  const news = task.status === "failed" ? "failure" : task.notices.some(({ kind }) => kind === "denied") && "denial";
  if (news && acknowledgements([task], view).length > 0) offers.push(dismissOffer(id, news));
  const due = dutyOf(task, view)?.to;
  return due && due !== HUMAN ? [...offers, wakeOffer(due, id)] : offers;
}

function dismissOffer(id: string, news: string): Offer {
  const submit = async (_: unknown, everywhere: Context) => {
    await dismiss(await inProjectOf(everywhere, id), { ids: [id] });
    return `The ${news} of task ${id} is dismissed.`;
  };
  return { key: "d", verb: "dismiss", title: `Dismiss the ${news} of task ${id}`, fields: [], submit };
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

export function postOffers(post: Post, context: Context): Offer[] {
  const { id, kind, from, project } = post;
  const { name } = context.caller.actor;
  const there = (everywhere: Context) => inProjectOf(everywhere, id);
  if (from === name) return [];
  if (kind === "checkpoint") return [{ ...guideOffer(from, project, there), key: "a", verb: "answer" }];
  if (kind !== "message") return [];
  const reply = messageOffer(from, project, there);
  const markRead = async (_: unknown, everywhere: Context) => {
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
  const submit = async (_: unknown, context: Context) => headline(await cancelRun(context, id));
  return end ? [] : [{ key: "x", verb: "cancel", title: `Cancel ${id}?`, fields: [], submit }];
}

export function agentOffers(name: string, context: Context): Offer[] {
  const { project } = callerViewOf(inFolder(context));
  return [messageOffer(name, project, inFolder), guideOffer(name, project, inFolder), wakeOffer(name)];
}

export function sendOffer(context: Context, to?: string): Offer {
  return {
    key: "s",
    verb: "send",
    title: `New task${place(callerViewOf(inFolder(context)).project) || " outside any project"}`,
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
function inFolder(context: Context): Context {
  return { ...context, isEverywhere: false };
}

type Placing = (everywhere: Context) => Context | Promise<Context>;

function guideOffer(to: string, project: string | null, placed: Placing): Offer {
  return {
    key: "g",
    verb: "guide",
    title: `Guidance for ${to}${place(project)}`,
    fields: [text("Directive"), PRIORITY],
    async submit({ body, priority }, context) {
      const request = { to, directive: body, priority: priorityIn(priority), wake: true };
      return `Sent guidance ${(await guide(await placed(context), request)).post?.id} to ${to}.`;
    },
  };
}

function messageOffer(to: string, project: string | null, placed: Placing): Offer {
  return {
    key: "m",
    verb: "message",
    title: `Message to ${to}${place(project)}`,
    fields: [text("Message"), PRIORITY],
    async submit({ body, priority }, context) {
      const { id } = await message(await placed(context), { to, body, priority: priorityIn(priority), wake: true });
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
      const context = taskId ? await inProjectOf(everywhere, taskId) : everywhere;
      return sentences(wakeReply(await wake(context, name), context));
    },
  };
}

function sentences({ parts }: Reply): string {
  return parts.filter((part) => typeof part === "string").join(" ");
}
