// What is said to an agent, and done about its runs.
import { ALL, type Post } from "../../board/model/post.ts";
import type { Run } from "../../board/model/run.ts";
import { waitsFor } from "../../board/posts/post-inbox.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { inProjectOf } from "../../context/project-of.ts";
import { wakeReply } from "../../features/delivery/replies.ts";
import { wake } from "../../features/delivery/wake.ts";
import { guide } from "../../features/guidance/guide.ts";
import { message } from "../../features/notes/messages.ts";
import { cancelRun } from "../../features/runs/await-run.ts";
import { headline } from "../../features/runs/run-replies.ts";
import { dismiss } from "../../features/tasks/dismiss.ts";
import { place } from "../../replies/cells.ts";
import type { Field } from "../parts/form.ts";
import { callVerb, confirming, fieldsFor, inFolder, type Offer, requestFor, sentences, textField } from "./offer.ts";

/** Who a post is for, in which project, and what it answers. */
interface Address {
  to: string;
  title: string;
  placed(everywhere: Context): Context | Promise<Context>;
  replyTo?: string;
}

const FIXED = ["to", "replyTo", "key"];

/** A reply goes to exactly this post. `isOpen` says that it is under Needs you. */
export function postOffers(post: Post, isOpen: boolean, context: Context): Offer[] {
  const { id, kind, from, blocker } = post;
  const { name } = context.caller.actor;
  if (from === name || (kind !== "checkpoint" && kind !== "message")) return [];
  const noun = blocker ? "blocker" : kind;
  const address = {
    to: from,
    title: `Answer ${noun} ${id} of ${from}`,
    placed: (everywhere: Context) => inProjectOf(everywhere, id),
    replyTo: noun === "checkpoint" ? undefined : id,
  };
  const reply = { ...(kind === "message" ? messageOffer : guideOffer)(address), key: "a", verb: "answer" };
  return isOpen || waitsFor(post, name) ? [reply, dismissOffer(id, `${noun} ${id}`)] : [reply];
}

export function dismissOffer(id: string, what: string): Offer {
  return confirming("d", "dismiss", `Dismiss ${what}`, async (everywhere) => {
    await dismiss(await inProjectOf(everywhere, id), { ids: [id] });
    return `Dismissed ${what}.`;
  });
}

export function runOffers({ id, end }: Run): Offer[] {
  const cancel = async (context: Context) => headline(await cancelRun(context, id));
  return end ? [] : [confirming("x", "cancel", `Cancel ${id}?`, cancel)];
}

export function agentOffers(to: string, context: Context): Offer[] {
  const where = `${to}${place(callerViewOf(inFolder(context)).project)}`;
  return [
    messageOffer({ to, title: `Message to ${where}`, placed: inFolder }),
    guideOffer({ to, title: `Guidance for ${where}`, placed: inFolder }),
    wakeOffer(to),
    pauseOffer(to),
    resumeOffer(to),
  ];
}

function guideOffer({ to, title, placed, replyTo }: Address): Offer {
  return {
    ...{ key: "g", verb: "guide", title },
    fields: fieldsFor("guide", [textField("Directive", undefined, "directive")], FIXED),
    async submit(values, context) {
      const { post } = await guide(await placed(context), { ...requestFor("guide", values), to, replyTo });
      return `Sent guidance ${post?.id} to ${to}.`;
    },
  };
}

function messageOffer({ to, title, placed, replyTo }: Address): Offer {
  return {
    ...{ key: "m", verb: "message", title },
    fields: fieldsFor("message", [textField("Message")], FIXED),
    async submit(values, context) {
      const { id } = await message(await placed(context), { ...requestFor("message", values), to, replyTo });
      return `Sent message ${id} to ${to}.`;
    },
  };
}

export function wakeOffer(name: string, taskId?: string): Offer {
  return confirming("w", "wake", `Wake ${name}?`, async (everywhere) => {
    const context = taskId ? await inProjectOf(everywhere, taskId) : everywhere;
    return sentences(wakeReply(await wake(context, name), context));
  });
}

export function pauseOffer(agent?: string): Offer {
  const now = { name: "now", flag: "now", label: "Stop runs too", choices: ["no", "yes"] };
  return switching("p", "pause", "Pause: launch and wake nothing", [agentField(agent), now]);
}

export function resumeOffer(agent?: string): Offer {
  return switching("P", "resume", "Resume what is paused", [agentField(agent)]);
}

function agentField(agent: string | undefined): Field {
  return { name: "agent", label: "Agent", isName: true, hint: ALL, value: agent === ALL ? undefined : agent };
}

function switching(key: string, verb: string, title: string, fields: Field[]): Offer {
  const submit: Offer["submit"] = async (values, context) =>
    sentences(await callVerb(verb, context, requestFor(verb, values)));
  return { key, verb, title, fields, submit };
}
