import { BridgeError } from "../../base/errors.ts";
import { badInput, checkId, checkLabel, toName } from "../../base/input.ts";
import { DAY, isoTime, timeOf } from "../../base/time.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { ALL, type Post, type PostDetails, type PostKind } from "../../board/model/post.ts";
import type { PostMade } from "../../board/model/post-events.ts";
import { isClosed } from "../../board/model/presence.ts";
import { type CallerView, isVisible } from "../../board/model/view.ts";
import { postReceipts, waitingPosts, withReceipt } from "../../board/posts/post-inbox.ts";
import { gistOf } from "../../board/posts/post-wording.ts";
import { act, type Context, callerViewOf, dispatch, noteRead } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { wholeText } from "../../store/board-store.ts";
import { findPost, postsNewestFirst } from "../../store/post-shards.ts";
import { otherKind } from "./find.ts";

/** Its project is the caller's, unless it names one. */
type Draft = Omit<PostDetails<string>, "project" | "key"> & Partial<Pick<PostMade, "recipients" | "wake" | "project">>;

/** What a repeat must have in common with the first post of its key. */
interface Keyed extends Pick<PostDetails<string>, "kind" | "body" | "to"> {
  key?: string;
}

/** A longer look would read the whole archive for every post. */
const KEYS_HOLD_FOR = 7 * DAY;

/** Stores a post, after any events that go with it. */
export async function makePost(
  context: Context,
  decide: (view: CallerView) => Promise<{ draft: Draft; before?: BoardEvent[] }>,
  keyed?: Keyed,
): Promise<Post> {
  const key = checkLabel(keyed?.key, "key");
  const { id } = await act(context, async (view): Promise<{ id: string; events: BoardEvent[] }> => {
    const earlier = keyed && key !== undefined && (await postWithKey(keyed, context, view));
    if (earlier) return { id: earlier.id, events: [] };
    const { draft, before = [] } = await decide(view);
    const id = String(view.board.nextId);
    const { recipients } = draft;
    const made: PostMade = {
      type: "post.made",
      post: id,
      ...draft,
      key,
      project: draft.project ?? view.project,
      recipients: recipients?.length ? recipients : undefined,
    };
    return { id, events: [...before, made] };
  });
  const post = await findPost(context.store, id);
  if (!post) throw noSuchPost(id, "item", "activity", context);
  await dispatch(context);
  return post;
}

async function postWithKey({ key, kind, body, to }: Keyed, { store }: Context, view: CallerView) {
  for await (const post of postsNewestFirst(store)) {
    if (!post.origin && timeOf(post.createdAt) < view.now - KEYS_HOLD_FOR) break;
    if (post.key !== key || post.from !== view.actor.name || !isVisible(post, view)) continue;
    if (post.kind === kind && post.to === (to ?? post.to) && (await wholeText(store, post.body)) === body) return post;
    const message = `That key belongs to ${post.kind} ${post.id}, which is not the same. Nothing was stored.`;
    throw new BridgeError("CONFLICT", message, "Give this one a key of its own.");
  }
  return undefined;
}

/** What makes a post a reply to another. To answer a post is to have seen it. */
export function replyingTo(post: Post, address: string | undefined, view: CallerView) {
  const { id, kind, from, project } = post;
  if (address !== undefined && address !== from)
    throw badInput(`A reply to ${kind} ${id} goes to its author, ${from}.`, "Leave out --to.");
  const receipts = view.board.posts.has(id) ? postReceipts([post], view) : [];
  return { receipts, draft: { to: from, project, replyTo: { post: id, text: gistOf(post) } } };
}

export function checkAddress(input: string, context: Context): string {
  return toName(input) === ALL ? ALL : checkRecipient(input, context);
}

/** Whom the ladder tries. A post to all also waits for names that have no session now. */
export function recipientsOf(to: string, view: CallerView): string[] {
  if (to !== ALL) return [to];
  const { project } = view;
  const names = [...view.board.sessions.values()]
    .filter((session) => !isClosed(session, view) && (project === null || session.project === project))
    .map(({ name }) => name);
  return [...new Set(names)].filter((name) => name !== view.actor.name);
}

/** `list` is the command that lists posts of these kinds. */
export async function requirePost(context: Context, input: string, kinds: PostKind[], list: string): Promise<Post> {
  const id = checkId(input);
  const post = await findPost(context.store, id);
  if (!post || !kinds.includes(post.kind)) throw noSuchPost(id, kinds.join(" or "), list, context);
  return visible(post, callerViewOf(context));
}

function visible(post: Post, view: CallerView): Post {
  if (isVisible(post, view)) return post;
  throw new BridgeError(
    "NOT_FOUND",
    `There is no ${post.kind} ${post.id} in ${view.project}. It belongs to the project ${post.project}.`,
    `Repeat the command in that project's folder, or with --project ${post.project}.`,
  );
}

function noSuchPost(id: string, what: string, list: string, { store }: Context): BridgeError {
  return new BridgeError(
    "NOT_FOUND",
    `There is no ${what} ${id}.${otherKind(id, store.state)}`,
    `Run \`agentbridge ${list}\`.`,
  );
}

/** Undefined if the id is not a post's. What it shows is seen. */
export async function showPost(context: Context, input: string): Promise<Post | undefined> {
  const digits = /^#?0*(\d{1,15})$/.exec(input.trim())?.[1];
  const post =
    digits === undefined || context.store.state.tasks.has(digits) ? undefined : await findPost(context.store, digits);
  return post && (await markSeen(context, [visible(post, callerViewOf(context))]))[0];
}

export interface PostList {
  /** Oldest first. */
  shown: Post[];
  total: number;
}

/** The latest posts here that pass a test, archive included. What it shows is seen. */
export async function listPosts(
  context: Context,
  { limit = Number.POSITIVE_INFINITY, aboveId }: { limit?: number; aboveId?: number },
  test: (post: Post) => boolean,
): Promise<PostList> {
  const view = callerViewOf(context);
  const list: PostList = { shown: [], total: 0 };
  for await (const post of postsNewestFirst(context.store, aboveId)) {
    if (isVisible(post, view) && test(post) && ++list.total <= limit) list.shown.push(post);
  }
  return { ...list, shown: await markSeen(context, list.shown.reverse()) };
}

/** The posts of a kind that wait for the caller, most urgent first. What it shows is seen, but not acknowledged. */
export async function listWaiting(context: Context, kind: PostKind, limit?: number): Promise<PostList> {
  const waiting = waitingPosts(callerViewOf(context)).filter((post) => post.kind === kind);
  return { shown: await markSeen(context, waiting.slice(0, limit)), total: waiting.length };
}

async function markSeen(context: Context, posts: Post[]): Promise<Post[]> {
  const view = callerViewOf(context);
  const receipts = postReceipts(
    posts.filter(({ id }) => view.board.posts.has(id)),
    view,
  );
  await noteRead(context, receipts);
  const seen = new Set(context.isReadOnly ? [] : receipts.map(({ task }) => task));
  const receipt = { name: view.actor.name, seenAt: isoTime(view.now) };
  return posts.map((post) => (seen.has(post.id) ? withReceipt(post, receipt) : post));
}
