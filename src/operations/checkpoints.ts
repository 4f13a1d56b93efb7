import { checkName } from "../board/input.ts";
import type { Post } from "../board/post.ts";
import { checkItems, checkTags, checkWords, optionalWords, toTag } from "../board/post-input.ts";
import { matchAnswers } from "../board/questions.ts";
import { closingOf, roundStart } from "../board/rounds.ts";
import { isVisible, type Situation } from "../board/situation.ts";
import { postsNewestFirst } from "../store/post-shelves.ts";
import { type Bridge, situationOf } from "./bridge.ts";
import { checkpointFlag } from "./enforcement.ts";
import { requireTask } from "./find.ts";
import { checkRecipient } from "./introductions.ts";
import { listPosts, makePost, type PostList } from "./posts.ts";
import { advisorsOf } from "./rounds.ts";
import { parseSince } from "./since.ts";

export interface CheckpointRequest {
  summary?: string;
  findings?: string;
  next?: string;
  blocker?: string;
  tags?: string[];
  answers?: string[];
  task?: string;
  wake: boolean;
}

/** Models fill in every field, and "none" must not raise an alarm. */
const NO_BLOCKER = /^\W*(none|no|nothing|n\/?a|no blockers?|-)\W*$/i;

export async function checkpoint(bridge: Bridge, request: CheckpointRequest): Promise<Post> {
  const details = {
    body: checkWords(request.summary, "summary", "checkpoint --summary '…'"),
    findings: optionalWords(request.findings, "findings text"),
    next: optionalWords(request.next, "next step"),
    blocker: NO_BLOCKER.test(request.blocker ?? "") ? undefined : optionalWords(request.blocker, "blocker"),
    tags: checkTags(request.tags),
    answers: checkItems(request.answers, "answer"),
  };
  const flag = await checkpointFlag(bridge, details.tags ?? []);
  return makePost(bridge, async (situation) => {
    const about = request.task === undefined ? undefined : (await requireTask(bridge, request.task, situation)).id;
    const { askers, ...answered } = await withQuestions(details.answers, bridge, situation);
    const recipients =
      details.blocker || details.answers ? [...new Set([...advisorsOf(situation), ...askers])] : undefined;
    const priority = details.blocker ? "blocker" : "normal";
    const wake = (request.wake && priority === "blocker") || undefined;
    return { draft: { kind: "checkpoint", priority, ...details, ...answered, about, flag, recipients, wake } };
  });
}

async function withQuestions(
  answers: string[] | undefined,
  { store }: Bridge,
  situation: Situation,
): Promise<Pick<Post, "answers" | "asked"> & { askers: string[] }> {
  if (!answers) return { askers: [] };
  const { board, project, actor } = situation;
  const round: Post[] = [];
  for await (const post of postsNewestFirst(store, roundStart(board, project))) {
    const isOver = closingOf(post, board)?.how === "reset";
    if ((post.questions || post.asked) && isVisible(post, situation) && !isOver) round.unshift(post);
  }
  const matched = matchAnswers(answers, round, actor.name);
  const asking = round.filter(({ id }) => matched.asked?.some(({ guidance }) => guidance === id));
  return { ...matched, askers: asking.map(({ from }) => from).filter((name) => name !== actor.name) };
}

export interface CheckpointFilter {
  limit?: number;
  since?: string;
  /** A checkpoint must have them all. */
  tags?: string[];
  agent?: string;
  task?: string;
  /** Earlier rounds too. */
  all?: boolean;
}

export async function checkpoints(bridge: Bridge, filter: CheckpointFilter): Promise<PostList> {
  const situation = situationOf(bridge);
  const { board, project } = situation;
  const since = filter.since === undefined ? Number.NEGATIVE_INFINITY : parseSince(filter.since);
  const tags = filter.tags?.map(toTag) ?? [];
  const agent = filter.agent === undefined ? undefined : checkName(filter.agent);
  const task = filter.task === undefined ? undefined : await requireTask(bridge, filter.task, situation);
  const list = await listPosts(
    bridge,
    { limit: filter.limit, aboveId: filter.all ? 0 : roundStart(board, project) },
    (post) =>
      post.kind === "checkpoint" &&
      (filter.all || !closingOf(post, board)) &&
      Date.parse(post.createdAt) >= since &&
      tags.every((tag) => post.tags?.includes(tag)) &&
      post.from === (agent ?? post.from) &&
      (!task || post.about === task.id),
  );
  // Only now, as the name may have left the team since it wrote.
  if (agent && list.total === 0) checkRecipient(agent, bridge);
  return list;
}
