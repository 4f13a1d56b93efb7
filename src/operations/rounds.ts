import type { BoardEvent } from "../board/events.ts";
import { ALL, isAdvice, type Post } from "../board/post.ts";
import { waitsFor } from "../board/post-inbox.ts";
import { closingOf, roundStart } from "../board/rounds.ts";
import { isVisible, type Situation } from "../board/situation.ts";
import { HUMAN } from "../board/task.ts";
import { postsNewestFirst } from "../store/post-shelves.ts";
import { refuseWhileBlocked } from "./blockers.ts";
import { act, type Bridge, noteRead, situationOf } from "./bridge.ts";

export function becomeAdvisor({ board, project, actor }: Situation): BoardEvent[] {
  return board.advisors.get(project ?? "") === actor.name ? [] : [{ type: "advisor.seen", project }];
}

/** An advisor may well read before it first writes, and should hear of blockers from then on. */
export function noteAdvisor(bridge: Bridge): Promise<void> {
  return noteRead(bridge, becomeAdvisor(situationOf(bridge)));
}

/** Who advised last here and outside any project, and whose guidance to the caller stands. Failing those, the person. */
export function advisorsOf(situation: Situation): string[] {
  const { board, project, actor } = situation;
  const authors = [...board.posts.values()]
    .filter((post) => post.kind === "guidance" && !post.closed && isVisible(post, situation))
    .filter(({ to }) => to === ALL || to === actor.name)
    .map(({ from }) => from);
  const names = new Set([board.advisors.get(project ?? "") ?? [], board.advisors.get("") ?? [], authors].flat());
  names.delete(actor.name);
  return names.size > 0 || actor.name === HUMAN ? [...names] : [HUMAN];
}

/** The guidance and checkpoints that stand here, newest first. */
export async function* currentRound(bridge: Bridge): AsyncGenerator<Post> {
  const situation = situationOf(bridge);
  for await (const post of postsNewestFirst(bridge.store, roundStart(situation.board, situation.project))) {
    if (isAdvice(post) && isVisible(post, situation) && !closingOf(post, situation.board)) yield post;
  }
}

export interface Reset {
  project: string | null;
  guidance: number;
  checkpoints: number;
  /** The guidance that somebody had yet to acknowledge. */
  unacknowledged: number;
}

export async function reset(bridge: Bridge): Promise<Reset> {
  const { closed } = await act(bridge, async (situation) => {
    refuseWhileBlocked("reset", situation);
    const { project } = situation;
    const closed = { project, guidance: 0, checkpoints: 0, unacknowledged: 0 };
    for await (const post of currentRound(bridge)) {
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
