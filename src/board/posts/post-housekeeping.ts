import { DAY } from "../../base/time.ts";
import type { BoardEvent } from "../model/events.ts";
import { ALL, isMemory, type Post } from "../model/post.ts";
import type { BoardView } from "../model/view.ts";
import { waitsFor } from "./post-inbox.ts";

/** Also how long a message to all waits for agents that have not looked. */
const ARCHIVE_AFTER = 7 * DAY;
/** Every command parses the posts on the board. Past a cap, half go at once, so that the archive is seldom rewritten. */
const MAX_SETTLED = 60;
const MAX_UNREAD = 400;

/** Guidance that waits and memory stay for as long as they stand. The rest moves to the archive. */
export function postHousekeeping({ board, now }: BoardView): BoardEvent[] {
  if (board.posts.size === 0) return [];
  const isPast = (time: string) => Date.parse(time) <= now - ARCHIVE_AFTER;
  const settled: Post[] = [];
  const unread: Post[] = [];
  for (const post of board.posts.values()) {
    const isWaiting = post.to === ALL || post.notices.length > 0 || (post.to !== undefined && waitsFor(post, post.to));
    const isStanding = !post.closed && (isMemory(post) || (post.kind === "guidance" && isWaiting));
    if (!isStanding) ((post.closed ? post.notices.length > 0 : isWaiting) ? unread : settled).push(post);
  }
  const due = (posts: Post[], cap: number, isOld: (post: Post) => boolean) =>
    posts.filter((post, index) => (posts.length > cap && index < posts.length - cap / 2) || isOld(post));
  return [
    ...due(settled, MAX_SETTLED, ({ createdAt }) => isPast(createdAt)),
    ...due(unread, MAX_UNREAD, ({ to, closed, createdAt }) =>
      closed ? isPast(closed.at) : to === ALL && isPast(createdAt),
    ),
  ].map(({ id }) => ({ type: "post.archived", post: id }));
}
