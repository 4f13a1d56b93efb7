import { HUMAN, SYSTEM } from "../../base/names.ts";
import type { Text } from "../../base/text.ts";
import type { Board } from "../../board/model/board.ts";
import { ALL, type Post } from "../../board/model/post.ts";
import { closingOf } from "../../board/model/rounds.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import type { Context } from "../../context/context.ts";
import type { Shape } from "../../results/named.ts";
import type { PostList } from "./posts.ts";
import { textOf } from "./read.ts";
import { eachJson } from "./task-json.ts";

interface Recipient {
  name: string;
  /** `told` is by a hook, which is only an attempt. `seen` is by its own command. */
  status: "queued" | "told" | "seen" | "acknowledged";
  seenAt: string | null;
  acknowledgedAt: string | null;
}

/** Guidance to all is due to every agent of the team for as long as it stands, also to one that nothing has tried. */
export function recipientsIn(post: Post, board: Board): Recipient[] {
  const { kind, from, to, notices, receipts = [] } = post;
  const team = to === ALL && kind === "guidance" && !closingOf(post, board) ? [...board.agents.keys()] : [];
  const names = new Set([
    ...team.filter((name) => ![from, HUMAN, SYSTEM, WORKFLOW].includes(name)),
    ...[to === ALL ? [] : (to ?? []), notices.flatMap(({ to }) => to ?? []), receipts.map(({ name }) => name)].flat(),
  ]);
  return [...names].sort().map((name) => {
    const { seenAt = null, acknowledgedAt = null } = receipts.find((receipt) => receipt.name === name) ?? {};
    const isTold = notices.some((notice) => notice.to === name && notice.told);
    const status = acknowledgedAt ? "acknowledged" : seenAt ? "seen" : isTold ? "told" : "queued";
    return { name, status, seenAt, acknowledgedAt };
  });
}

/** A post as programs see it. These names are a public interface, unlike the stored record's. */
export async function postJson(post: Post, context: Context): Promise<ReturnType<typeof commonJson>> {
  switch (post.kind) {
    case "guidance":
      return guidanceJson(post, context);
    case "checkpoint":
      return checkpointJson(post, context);
    case "message":
      return messageJson(post, context);
    case "log":
    case "convention":
    case "decision":
      return noteJson(post, context);
  }
}

export async function guidanceJson(post: Post, context: Context): Promise<Shape<"Guidance">> {
  const { questions = [], approvals = [], replaces = [] } = post;
  const { body: directive, ...addressed } = await messageJson(post, context);
  const acknowledgedBy = addressed.recipients.flatMap(({ name, acknowledgedAt }) => (acknowledgedAt ? name : []));
  return { ...addressed, directive, questions, approvals, replaces, closed: closedJson(post, context), acknowledgedBy };
}

export async function checkpointJson(post: Post, context: Context): Promise<Shape<"Checkpoint">> {
  const { tags = [], answers = [], about: task = null, flag = null } = post;
  const answered = answers.map((answer, index) => {
    const { guidance = null, number = null, text: question = null } = post.asked?.[index] ?? {};
    return { guidance, number, question, answer };
  });
  return {
    ...commonJson(post),
    summary: await textOf(context, post.body),
    findings: await textOrNull(post.findings, context),
    next: await textOrNull(post.next, context),
    blocker: await textOrNull(post.blocker, context),
    tags,
    answers,
    answered,
    task,
    flag,
    closed: closedJson(post, context),
    ...deliveryJson(post, context),
  };
}

export async function messageJson(post: Post, context: Context): Promise<Shape<"Message">> {
  const { to = ALL, priority } = post;
  const replyTo = post.replyTo ? { id: post.replyTo.post ?? null, text: post.replyTo.text } : null;
  const body = await textOf(context, post.body);
  return { ...commonJson(post), to, priority, body, replyTo, ...deliveryJson(post, context) };
}

async function noteJson(post: Post, context: Context) {
  const body = await textOf(context, post.body);
  if (post.kind === "log") return { ...commonJson(post), what: body };
  return { ...commonJson(post), body, why: await textOrNull(post.reason, context), closed: closedJson(post, context) };
}

function commonJson({ id, kind, from, project, createdAt }: Post) {
  return { id, kind, from, project, createdAt };
}

function deliveryJson(post: Post, { store }: Context) {
  return { recipients: recipientsIn(post, store.state), attempts: post.attempts ?? [] };
}

function closedJson(post: Post, { store }: Context) {
  return closingOf(post, store.state) ?? null;
}

function textOrNull(text: Text | undefined, context: Context): Promise<string> | null {
  return text === undefined ? null : textOf(context, text);
}

export function postsJson(posts: Post[], context: Context) {
  return eachJson(posts, (post) => postJson(post, context));
}

export async function postListJson(field: string, { shown, total }: PostList, context: Context) {
  return { [field]: await postsJson(shown, context), total };
}
