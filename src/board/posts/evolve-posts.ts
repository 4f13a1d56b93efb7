import { keepText } from "../../base/text.ts";
import { addReceiptAttempt, countMissed, noteAttempt } from "../inbox/evolve-delivery.ts";
import type { Board } from "../model/board.ts";
import type { DeliveryEvent, EventContext } from "../model/events.ts";
import { ALL, LONG_FIELDS, type Post, type Receipt, receiptOf } from "../model/post.ts";
import type { PostEvent, PostMade } from "../model/post-events.ts";
import { closingOf } from "../model/rounds.ts";
import type { Notice } from "../model/task.ts";

/** Returns the post that it moved to the archive, if any. */
export function evolvePosts(board: Board, event: PostEvent, context: EventContext): Post | undefined {
  const { actor, at } = context;
  if (event.type === "post.made") return void createPost(board, event, context);
  if (!("post" in event)) {
    if (event.type === "round.closed") return void closeRound(board, event.project, context);
    const { name } = actor;
    board.advisors.set(event.project ?? "", name);
    if (event.wantsCheckpoints) board.agents.set(name, { ...board.agents.get(name), name, advisedAt: at });
    return;
  }
  const post = board.posts.get(event.post);
  if (event.type === "post.restored") return void board.posts.set(event.post, post ?? structuredClone(event.record));
  if (!post) return;
  if (event.type === "post.archived") return archive(board, post);
  if (event.type === "post.closed") {
    const { how, recipients = [], wake } = event;
    post.closed = { how, by: actor.name, at };
    post.notices = recipients.map((to) => ({ kind: "post", to, seq: context.seq, at, wake }));
  } else receive(post, context).acknowledgedAt ??= at;
  return;
}

function createPost(board: Board, event: PostMade, context: EventContext): void {
  const { type: _, post: id, recipients = [], wake, ...details } = event;
  const { actor, at, seq, offset } = context;
  const post: Post = { id, ...details, from: actor.name, fromSession: actor.session, createdAt: at, seq, notices: [] };
  for (const field of LONG_FIELDS) {
    const words = event[field];
    if (words) post[field] = keepText(words, { seq, offset, event: context.event, path: [field] });
  }
  post.notices = recipients.map((to) => ({ kind: "post", to, seq, at, wake }));
  board.posts.set(id, post);
  board.nextId = Math.max(board.nextId, Number(id) + 1);
}

function closeRound(board: Board, project: string | null, { actor, at }: EventContext): void {
  const others = board.rounds.filter((round) => project !== null && round.project !== project);
  board.rounds = [...others, { project, lastId: board.nextId - 1, by: actor.name, at }];
  for (const post of board.posts.values()) {
    const closed = !post.closed && closingOf(post, board);
    if (closed) Object.assign(post, { closed, notices: [] });
  }
}

function archive(board: Board, post: Post): Post {
  board.posts.delete(post.id);
  countMissed(board, post);
  return { ...post, notices: [] };
}

export function evolvePostDelivery(board: Board, post: Post, event: DeliveryEvent, context: EventContext): void {
  if (event.type === "delivery.acknowledged") receive(post, context);
  if ("stood" in event && event.stood && event.to !== null && isVoid(post)) {
    // Its withdrawal could not know that this name has had it.
    const notice: Notice = { kind: "post", to: event.to, seq: context.seq, at: context.at };
    post.notices = [...post.notices.filter(({ to }) => to !== event.to), notice];
    return;
  }
  if (event.type !== "delivery.attempted" || event.to === null) return;
  const notice = post.notices.find(({ to }) => to === event.to) ?? noticeForLatecomer(post, event.to);
  if (!notice) return;
  noteAttempt(board, post, notice, event, context);
  if (event.hold) notice.hold = event.hold;
}

function isVoid({ closed }: Post): boolean {
  return closed?.how === "withdrawn" || closed?.how === "replaced";
}

function noticeForLatecomer(post: Post, to: string): Notice | undefined {
  if (post.to !== ALL || post.closed || receiptOf(post, to)) return undefined;
  const notice: Notice = { kind: "post", to, seq: post.seq, at: post.createdAt };
  post.notices.push(notice);
  return notice;
}

function receive(post: Post, context: EventContext): Receipt {
  const { name } = context.actor;
  post.notices = post.notices.filter(({ to }) => to !== name);
  const earlier = receiptOf(post, name);
  if (earlier) return earlier;
  const receipt = { name, seenAt: context.at };
  post.receipts = [...(post.receipts ?? []), receipt];
  addReceiptAttempt(post, context);
  return receipt;
}
