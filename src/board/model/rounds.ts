import type { Board } from "./board.ts";
import { isAdvice, type Post } from "./post.ts";

/** The end of a round of guidance and checkpoints. Outside any project it ends them all. */
export interface Round {
  project: string | null;
  /** The last id that had been given out. */
  lastId: number;
  by: string;
  at: string;
}

/** The latest `reset` that could see this project's posts. */
export function lastReset({ rounds }: Board, project: string | null): Round | undefined {
  return rounds.findLast((round) => round.project === null || project === null || round.project === project);
}

/** How a post was closed, if it was. The archive is not rewritten when a round ends. */
export function closingOf(post: Post, board: Board): Post["closed"] {
  if (post.closed || !isAdvice(post)) return post.closed;
  const round = lastReset(board, post.project);
  return round && Number(post.id) <= round.lastId ? { how: "reset", by: round.by, at: round.at } : undefined;
}

/** No post up to this id is in a round that is open, of those that show in this project. */
export function roundStart({ rounds }: Board, project: string | null): number {
  return rounds.findLast((round) => round.project === null || round.project === project)?.lastId ?? 0;
}
