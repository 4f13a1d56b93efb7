import { BridgeError, messageOf } from "../../base/errors.ts";
import { HUMAN } from "../../base/names.ts";
import { isoTime } from "../../base/time.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { type Post, receiptOf } from "../../board/model/post.ts";
import { closingOf, roundStart } from "../../board/model/rounds.ts";
import { waitingGuidance, waitsFor, withReceipt } from "../../board/posts/post-inbox.ts";
import { type Context, callerViewOf, record } from "../../context/context.ts";
import { warnIfUnread } from "../../context/enforcement.ts";
import { listPosts, listWaiting, type PostList, requirePost } from "../items/posts.ts";

/** What waits for the caller, most urgent first. Showing it does not acknowledge it. */
export function readGuidance(context: Context, limit?: number): Promise<PostList> {
  return listWaiting(context, "guidance", limit);
}

/** This round's guidance by the caller or, for the person, by anyone. With `all`: everyone's, closed or not. */
export function givenGuidance(context: Context, { all, limit }: { all?: boolean; limit?: number }): Promise<PostList> {
  const { board, actor, project } = callerViewOf(context);
  return listPosts(
    context,
    { limit, aboveId: all ? 0 : roundStart(board, project) },
    (post) => post.kind === "guidance" && (all || (!closingOf(post, board) && [post.from, HUMAN].includes(actor.name))),
  );
}

export interface Acknowledged {
  posts: Post[];
  /** Those that no command had shown the caller, as they may have come since it last looked. */
  unseen: Post[];
}

/** Not through `act`: an agent must always be able to say that it has heard. */
export async function acknowledgeGuidance(context: Context, ids: string[] = []): Promise<Acknowledged> {
  await warnIfUnread(context);
  const { posts, unseen, unknown } = await record(context, async (view) => {
    const { name } = view.actor;
    const posts = ids.length === 0 ? waitingGuidance(view) : await addressedGuidance(ids, context);
    const due = posts.filter((post) => !receiptOf(post, name)?.acknowledgedAt);
    const unseen = due.filter((post) => !receiptOf(post, name));
    // Guidance that the caller has neither named nor seen is acknowledged only once the reply has shown it.
    const unknown = ids.length === 0 ? unseen : [];
    return { posts, unseen, unknown, events: acknowledging(due.filter((post) => !unknown.includes(post))) };
  });
  context.receipts.hold(acknowledging(unknown));
  context.receipts.onUnrecorded = (error) => context.warn(`The acknowledgement was not stored: ${messageOf(error)}`);
  const at = isoTime(Date.now());
  const receipt = { name: context.caller.actor.name, seenAt: at, acknowledgedAt: at };
  const asItWillBe = (post: Post) => (unknown.includes(post) ? withReceipt(post, receipt) : post);
  return { posts: posts.map(asItWillBe), unseen: unseen.map(asItWillBe) };
}

function acknowledging(posts: Post[]): BoardEvent[] {
  return posts.map(({ id }) => ({ type: "post.acknowledged", post: id }));
}

async function addressedGuidance(ids: string[], context: Context): Promise<Post[]> {
  const { board, actor } = callerViewOf(context);
  const posts = new Map<string, Post>();
  for (const input of ids) {
    const post = await requirePost(context, input, ["guidance"], "guidance");
    const closed = closingOf(post, board);
    const next = "Run `agentbridge guidance` to see what waits.";
    if (!receiptOf(post, actor.name)?.acknowledgedAt) {
      if (closed)
        throw new BridgeError(
          "CONFLICT",
          `Guidance ${post.id} no longer stands: it was ${closed.how} by ${closed.by}.`,
          next,
        );
      if (!waitsFor(post, actor.name))
        throw new BridgeError("NOT_ALLOWED", `Guidance ${post.id} is not for ${actor.name}.`, next);
    }
    posts.set(post.id, post);
  }
  return [...posts.values()];
}
