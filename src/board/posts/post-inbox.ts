import { HUMAN } from "../../base/names.ts";
import { covers } from "../inbox/news.ts";
import type { NoticeRef, Session } from "../model/board.ts";
import type { DeliveryEvent } from "../model/events.ts";
import { ALL, type Post, type Receipt, receiptOf } from "../model/post.ts";
import { byUrgency } from "../model/task.ts";
import { type CallerView, isVisible } from "../model/view.ts";

/** Whether a name has yet to acknowledge guidance, or to see any other post that is for it. */
export function waitsFor(post: Post, name: string): boolean {
  // All that can be left of a closed post is the news that it is void.
  if (post.closed) return post.notices.some(({ to }) => to === name);
  const isGuidance = post.kind === "guidance";
  const receipt = receiptOf(post, name);
  if (isGuidance ? receipt?.acknowledgedAt : receipt) return false;
  // The person steers agents, and is not steered along with them.
  if (post.to === ALL) return post.from !== name && !(isGuidance && name === HUMAN);
  return post.to === name || post.notices.some(({ to }) => to === name);
}

/** Most urgent first, and guidance before the rest. */
export function waitingPosts(view: CallerView): Post[] {
  const waiting: Post[] = [];
  for (const post of view.board.posts.values()) {
    if (waitsFor(post, view.actor.name) && isVisible(post, view)) waiting.push(post);
  }
  const rank = ({ kind }: Post) => Number(kind !== "guidance");
  return waiting.sort((a, b) => (a.priority === b.priority && rank(a) - rank(b)) || byUrgency(a, b));
}

export function waitingGuidance(view: CallerView): Post[] {
  return waitingPosts(view).filter(({ kind, closed }) => kind === "guidance" && !closed);
}

/** What a hook should tell a session now. Every session of a name hears guidance; one is enough for the rest. */
export function postNewsFor(toldUpTo: Session["toldUpTo"], view: CallerView): Post[] {
  const { name, session = "" } = view.actor;
  return waitingPosts(view).filter((post) => {
    if (post.fromSession === session) return false;
    const notice = post.notices.find(({ to }) => to === name);
    const isStanding = post.kind === "guidance" && !post.closed;
    if (!isStanding && notice?.told && !notice.told.includes(session)) return false;
    return toldUpTo ? !covers(toldUpTo, post, notice ?? post) : !post.closed;
  });
}

/** The receipts for posts that the caller's own command has shown it. */
export function postReceipts(posts: Post[], { actor: { name, session } }: CallerView): DeliveryEvent[] {
  return posts
    .filter((post) => waitsFor(post, name) && (post.closed || !receiptOf(post, name)))
    .filter((post) => session === undefined || post.fromSession !== session)
    .map((post) => ({ type: "delivery.acknowledged", ...asShown(post, name) }));
}

/** What a receipt for a post says of it. */
export function asShown({ id, seq, kind, closed }: Post, to: string): NoticeRef & { stood?: true } {
  return { task: id, seq, to, stood: (kind === "guidance" && !closed) || undefined };
}

/** A post as it will be once the reply that shows it has been given, which is before anybody can read that reply. */
export function withReceipt(post: Post, receipt: Receipt): Post {
  const notices = post.notices.filter(({ to }) => to !== receipt.name);
  return {
    ...post,
    notices,
    receipts: receiptOf(post, receipt.name) ? post.receipts : [...(post.receipts ?? []), receipt],
  };
}

/** The names that a hook or their own command has given it to. */
export function whoHasHad({ notices, receipts = [] }: Post): string[] {
  const told = notices.flatMap(({ to, told }) => (told && to ? [to] : []));
  return [...new Set([...told, ...receipts.map(({ name }) => name)])];
}
