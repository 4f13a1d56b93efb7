import { BridgeError, messageOf } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { type Post, receiptOf } from "../board/post.ts";
import { waitingGuidance, waitsFor, withReceipt } from "../board/post-inbox.ts";
import { closingOf, roundStart } from "../board/rounds.ts";
import { HUMAN } from "../board/task.ts";
import { isoTime } from "../board/time.ts";
import { type Bridge, record, situationOf } from "./bridge.ts";
import { warnIfUnread } from "./enforcement.ts";
import { listPosts, listWaiting, type PostList, requirePost } from "./posts.ts";

/** What waits for the caller, most urgent first. Showing it does not acknowledge it. */
export function readGuidance(bridge: Bridge, limit?: number): Promise<PostList> {
  return listWaiting(bridge, "guidance", limit);
}

/** This round's guidance by the caller or, for the person, by anyone. With `all`: everyone's, closed or not. */
export function givenGuidance(bridge: Bridge, { all, limit }: { all?: boolean; limit?: number }): Promise<PostList> {
  const { board, actor, project } = situationOf(bridge);
  return listPosts(
    bridge,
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
export async function acknowledgeGuidance(bridge: Bridge, ids: string[] = []): Promise<Acknowledged> {
  await warnIfUnread(bridge);
  const { posts, unseen, unknown } = await record(bridge, async (situation) => {
    const { name } = situation.actor;
    const posts = ids.length === 0 ? waitingGuidance(situation) : await addressedGuidance(ids, bridge);
    const due = posts.filter((post) => !receiptOf(post, name)?.acknowledgedAt);
    const unseen = due.filter((post) => !receiptOf(post, name));
    // Guidance that the caller has neither named nor seen is acknowledged only once the reply has shown it.
    const unknown = ids.length === 0 ? unseen : [];
    return { posts, unseen, unknown, events: acknowledging(due.filter((post) => !unknown.includes(post))) };
  });
  bridge.receipts.hold(acknowledging(unknown));
  bridge.receipts.onUnrecorded = (error) => bridge.warn(`The acknowledgement was not stored: ${messageOf(error)}`);
  const at = isoTime(Date.now());
  const receipt = { name: bridge.caller.actor.name, seenAt: at, acknowledgedAt: at };
  const asItWillBe = (post: Post) => (unknown.includes(post) ? withReceipt(post, receipt) : post);
  return { posts: posts.map(asItWillBe), unseen: unseen.map(asItWillBe) };
}

function acknowledging(posts: Post[]): BoardEvent[] {
  return posts.map(({ id }) => ({ type: "post.acknowledged", post: id }));
}

async function addressedGuidance(ids: string[], bridge: Bridge): Promise<Post[]> {
  const { board, actor } = situationOf(bridge);
  const posts = new Map<string, Post>();
  for (const input of ids) {
    const post = await requirePost(bridge, input, ["guidance"], "guidance");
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
