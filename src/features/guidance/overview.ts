import type { Post } from "../../board/model/post.ts";
import { lastReset } from "../../board/model/rounds.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { type OpenCounts, openCounts } from "../items/read.ts";
import { agents, type Teammate } from "../team/roster.ts";
import { currentRound, isUnacknowledged } from "./rounds.ts";

export interface Overview extends OpenCounts {
  project: string | null;
  resetAt?: string;
  /** Those with a session, work or a checkpoint, each with its latest checkpoint in every project, then its unread blockers. */
  team: (Teammate & { latest: Post[] })[];
  checkpoints: number;
  /** Those that wait come first, and then the newest. */
  guidance: Post[];
  unacknowledged: number;
}

export async function overview(context: Context): Promise<Overview> {
  const latest = new Map<string, Post>();
  const guidance: Post[] = [];
  const unread: Post[] = [];
  let checkpoints = 0;
  for await (const post of currentRound(context)) {
    const author = JSON.stringify([post.from, post.project]);
    if (post.kind === "guidance") guidance.push(post);
    else {
      checkpoints++;
      if (!latest.has(author)) latest.set(author, post);
      else if (post.blocker && post.notices.length > 0) unread.push(post);
    }
  }
  const team = (await agents(context))
    .map((agent) => ({ ...agent, latest: [...latest.values(), ...unread].filter(({ from }) => from === agent.name) }))
    .filter(({ sessions, working, waiting, latest }) => sessions.length + working.length + waiting + latest.length > 0);
  const { board, project } = callerViewOf(context);
  const waiting = guidance.filter(isUnacknowledged);
  return {
    project,
    resetAt: lastReset(board, project)?.at,
    ...openCounts(context),
    team,
    checkpoints,
    guidance: [...new Set([...waiting, ...guidance])],
    unacknowledged: waiting.length,
  };
}
