import { BridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import type { PostMade } from "../board/evolve-posts.ts";
import { checkId, toName } from "../board/input.ts";
import { ALL, type Post, type PostDetails, type PostKind } from "../board/post.ts";
import { postReceipts, waitingPosts, withReceipt } from "../board/post-inbox.ts";
import { isClosed } from "../board/presence.ts";
import { isVisible, type Situation } from "../board/situation.ts";
import { isoTime } from "../board/time.ts";
import { findPost, postsNewestFirst } from "../store/post-shelves.ts";
import { act, type Bridge, dispatch, noteRead, situationOf } from "./bridge.ts";
import { otherKind } from "./find.ts";
import { checkRecipient } from "./introductions.ts";

type Draft = Omit<PostDetails<string>, "project"> & Pick<PostMade, "recipients" | "wake">;

/** Stores a post, after any events that go with it. */
export async function makePost(
  bridge: Bridge,
  decide: (situation: Situation) => Promise<{ draft: Draft; before?: BoardEvent[] }>,
): Promise<Post> {
  const { id } = await act(bridge, async (situation) => {
    const { draft, before = [] } = await decide(situation);
    const id = String(situation.board.nextId);
    const { recipients } = draft;
    const made: PostMade = {
      type: "post.made",
      post: id,
      ...draft,
      project: situation.project,
      recipients: recipients?.length ? recipients : undefined,
    };
    return { id, events: [...before, made] };
  });
  const post = await findPost(bridge.store, id);
  if (!post) throw noSuchPost(id, "item", "activity", bridge);
  await dispatch(bridge);
  return post;
}

export function checkAddress(input: string, bridge: Bridge): string {
  return toName(input) === ALL ? ALL : checkRecipient(input, bridge);
}

/** Whom the ladder tries. A post to all also waits for names that have no session now. */
export function recipientsOf(to: string, situation: Situation): string[] {
  if (to !== ALL) return [to];
  const { project } = situation;
  const names = [...situation.board.sessions.values()]
    .filter((session) => !isClosed(session, situation) && (project === null || session.project === project))
    .map(({ name }) => name);
  return [...new Set(names)].filter((name) => name !== situation.actor.name);
}

/** `list` is the command that lists posts of these kinds. */
export async function requirePost(bridge: Bridge, input: string, kinds: PostKind[], list: string): Promise<Post> {
  const id = checkId(input);
  const post = await findPost(bridge.store, id);
  if (!post || !kinds.includes(post.kind)) throw noSuchPost(id, kinds.join(" or "), list, bridge);
  return visible(post, situationOf(bridge));
}

function visible(post: Post, situation: Situation): Post {
  if (isVisible(post, situation)) return post;
  throw new BridgeError(
    "NOT_FOUND",
    `There is no ${post.kind} ${post.id} in ${situation.project}. It belongs to the project ${post.project}.`,
    `Repeat the command in that project's folder, or with --project ${post.project}.`,
  );
}

function noSuchPost(id: string, what: string, list: string, { store }: Bridge): BridgeError {
  return new BridgeError(
    "NOT_FOUND",
    `There is no ${what} ${id}.${otherKind(id, store.state)}`,
    `Run \`agentbridge ${list}\`.`,
  );
}

/** Undefined if the id is not a post's. What it shows is seen. */
export async function showPost(bridge: Bridge, input: string): Promise<Post | undefined> {
  const digits = /^#?0*(\d{1,15})$/.exec(input.trim())?.[1];
  const post =
    digits === undefined || bridge.store.state.tasks.has(digits) ? undefined : await findPost(bridge.store, digits);
  return post && (await markSeen(bridge, [visible(post, situationOf(bridge))]))[0];
}

export interface PostList {
  /** Oldest first. */
  shown: Post[];
  total: number;
}

/** The latest posts here that pass a test, archive included. What it shows is seen. */
export async function listPosts(
  bridge: Bridge,
  { limit = Number.POSITIVE_INFINITY, aboveId }: { limit?: number; aboveId?: number },
  test: (post: Post) => boolean,
): Promise<PostList> {
  const situation = situationOf(bridge);
  const list: PostList = { shown: [], total: 0 };
  for await (const post of postsNewestFirst(bridge.store, aboveId)) {
    if (isVisible(post, situation) && test(post) && ++list.total <= limit) list.shown.push(post);
  }
  return { ...list, shown: await markSeen(bridge, list.shown.reverse()) };
}

/** The posts of a kind that wait for the caller, most urgent first. What it shows is seen, but not acknowledged. */
export async function listWaiting(bridge: Bridge, kind: PostKind, limit?: number): Promise<PostList> {
  const waiting = waitingPosts(situationOf(bridge)).filter((post) => post.kind === kind);
  return { shown: await markSeen(bridge, waiting.slice(0, limit)), total: waiting.length };
}

async function markSeen(bridge: Bridge, posts: Post[]): Promise<Post[]> {
  const situation = situationOf(bridge);
  const receipts = postReceipts(
    posts.filter(({ id }) => situation.board.posts.has(id)),
    situation,
  );
  await noteRead(bridge, receipts);
  const seen = new Set(bridge.isReadOnly ? [] : receipts.map(({ task }) => task));
  const receipt = { name: situation.actor.name, seenAt: isoTime(situation.now) };
  return posts.map((post) => (seen.has(post.id) ? withReceipt(post, receipt) : post));
}
