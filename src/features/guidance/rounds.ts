import { HUMAN } from "../../base/names.ts";
import { MINUTE } from "../../base/time.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { ALL, isAdvice, type Post } from "../../board/model/post.ts";
import { closingOf, roundStart } from "../../board/model/rounds.ts";
import { type CallerView, isVisible } from "../../board/model/view.ts";
import { silenceOf } from "../../board/posts/advisor.ts";
import { waitsFor } from "../../board/posts/post-inbox.ts";
import { act, type Context, callerViewOf, noteRead } from "../../context/context.ts";
import { postsNewestFirst } from "../../store/post-shards.ts";
import { refuseWhileBlocked } from "./blockers.ts";

/** An advisor that keeps looking must not add to the journal each time. */
const NOTE_AGAIN_AFTER = 10 * MINUTE;

export function becomeAdvisor(view: CallerView): BoardEvent[] {
  const isNoted = isAdvisor(view) && silenceOf(view.actor.name, view) < NOTE_AGAIN_AFTER;
  return isNoted ? [] : [{ type: "advisor.seen", project: view.project, wantsCheckpoints: true }];
}

export function isAdvisor({ board, project, actor }: CallerView): boolean {
  return board.advisors.get(project ?? "") === actor.name;
}

/** An advisor may well read before it first writes, and should hear of blockers from then on. */
export function noteAdvisor(context: Context): Promise<void> {
  return noteRead(context, becomeAdvisor(callerViewOf(context)));
}

/** Who advised last here and outside any project, and whose guidance to the caller stands. Failing those, the person. */
export function advisorsOf(view: CallerView): string[] {
  const { board, project, actor } = view;
  const authors = [...board.posts.values()]
    .filter((post) => post.kind === "guidance" && !post.closed && isVisible(post, view))
    .filter(({ to }) => to === ALL || to === actor.name)
    .map(({ from }) => from);
  const names = new Set([board.advisors.get(project ?? "") ?? [], board.advisors.get("") ?? [], authors].flat());
  names.delete(actor.name);
  return names.size > 0 || actor.name === HUMAN ? [...names] : [HUMAN];
}

/** The guidance and checkpoints that stand here, newest first. */
export async function* currentRound(context: Context): AsyncGenerator<Post> {
  const view = callerViewOf(context);
  for await (const post of postsNewestFirst(context.store, roundStart(view.board, view.project))) {
    if (isAdvice(post) && isVisible(post, view) && !closingOf(post, view.board)) yield post;
  }
}

export interface Reset {
  project: string | null;
  guidance: number;
  checkpoints: number;
  /** The guidance that somebody had yet to acknowledge. */
  unacknowledged: number;
}

export async function reset(context: Context): Promise<Reset> {
  const { closed } = await act(context, async (view) => {
    refuseWhileBlocked("reset", view);
    const { project } = view;
    const closed = { project, guidance: 0, checkpoints: 0, unacknowledged: 0 };
    for await (const post of currentRound(context)) {
      closed[post.kind === "guidance" ? "guidance" : "checkpoints"]++;
      if (post.kind === "guidance" && isUnacknowledged(post)) closed.unacknowledged++;
    }
    const events: BoardEvent[] = closed.guidance + closed.checkpoints > 0 ? [{ type: "round.closed", project }] : [];
    return { closed, events };
  });
  return closed;
}

export function isUnacknowledged(post: Post): boolean {
  const { to = "", notices, receipts = [] } = post;
  if (to !== ALL) return waitsFor(post, to);
  return notices.length > 0 || receipts.length === 0 || receipts.some(({ acknowledgedAt }) => !acknowledgedAt);
}
