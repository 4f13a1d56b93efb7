import { checkName } from "../../base/input.ts";
import { parseSince } from "../../base/since.ts";
import { holds } from "../../board/inbox/claims.ts";
import type { Post } from "../../board/model/post.ts";
import { closingOf, roundStart } from "../../board/model/rounds.ts";
import { type CallerView, isVisible } from "../../board/model/view.ts";
import { checkItems, checkTags, checkWords, optionalWords, toTag } from "../../board/posts/post-input.ts";
import { matchAnswers } from "../../board/posts/questions.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { checkpointFlag } from "../../context/enforcement.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { postsNewestFirst } from "../../store/post-shards.ts";
import { requireTask } from "../items/find.ts";
import { listPosts, makePost, type PostList } from "../items/posts.ts";
import { advisorsOf } from "./rounds.ts";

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

export async function checkpoint(context: Context, request: CheckpointRequest): Promise<Post> {
  const details = {
    body: checkWords(request.summary, "summary", "checkpoint --summary '…'"),
    findings: optionalWords(request.findings, "findings text"),
    next: optionalWords(request.next, "next step"),
    blocker: NO_BLOCKER.test(request.blocker ?? "") ? undefined : optionalWords(request.blocker, "blocker"),
    tags: checkTags(request.tags),
    answers: checkItems(request.answers, "answer"),
  };
  const flag = await checkpointFlag(context, details.tags ?? []);
  return makePost(context, async (view) => {
    const about = request.task === undefined ? taskInHand(view) : (await requireTask(context, request.task, view)).id;
    const { askers, ...answered } = await withQuestions(details.answers, context, view);
    const recipients = details.blocker || details.answers ? [...new Set([...advisorsOf(view), ...askers])] : undefined;
    const priority = details.blocker ? "blocker" : "normal";
    const wake = (request.wake && priority === "blocker") || undefined;
    return { draft: { kind: "checkpoint", priority, ...details, ...answered, about, flag, recipients, wake } };
  });
}

/** Only if there is no doubt. */
function taskInHand(view: CallerView): string | undefined {
  const [only, ...others] = view.board.tasks
    .where(({ status, to }) => status === "working" && to === view.actor.name)
    .filter((task) => holds(task, view) && isVisible(task, view));
  return others.length === 0 ? only?.id : undefined;
}

async function withQuestions(
  answers: string[] | undefined,
  { store }: Context,
  view: CallerView,
): Promise<Pick<Post, "answers" | "asked"> & { askers: string[] }> {
  if (!answers) return { askers: [] };
  const { board, project, actor } = view;
  const round: Post[] = [];
  for await (const post of postsNewestFirst(store, roundStart(board, project))) {
    const isOver = closingOf(post, board)?.how === "reset";
    if ((post.questions || post.asked) && isVisible(post, view) && !isOver) round.unshift(post);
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

export async function checkpoints(context: Context, filter: CheckpointFilter): Promise<PostList> {
  const view = callerViewOf(context);
  const { board, project } = view;
  const since = filter.since === undefined ? Number.NEGATIVE_INFINITY : parseSince(filter.since);
  const tags = filter.tags?.map(toTag) ?? [];
  const agent = filter.agent === undefined ? undefined : checkName(filter.agent);
  const task = filter.task === undefined ? undefined : await requireTask(context, filter.task, view);
  const list = await listPosts(
    context,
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
  if (agent && list.total === 0) checkRecipient(agent, context);
  return list;
}
