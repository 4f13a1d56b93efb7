// Which blockers of this round still stand.

import { HUMAN } from "../../base/names.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { type Post, receiptOf } from "../../board/model/post.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { postReceipts } from "../../board/posts/post-inbox.ts";
import type { Context } from "../../context/context.ts";
import { taskFinder } from "../../store/board-store.ts";
import { currentRound } from "./rounds.ts";

/** After one of these, the task's work begins anew or is somebody else's. */
const NEW_STARTS = ["reopen", "reassign", "handoff"];

/**
 * Each stands until it gets a reply, its agent reports on the same work without one, its task ends, or the person
 * dismisses it. An agent that repeats a blocker meanwhile has still only one.
 */
export async function openBlockers(context: Context): Promise<{ post: Post; task?: Task }[]> {
  const round: Post[] = [];
  for await (const post of currentRound(context)) if (post.kind === "checkpoint" || post.replyTo) round.push(post);
  const find = taskFinder(context.store);
  const workOf = ({ from, project, about }: Post) => JSON.stringify([from, project, about]);
  const wordsOf = ({ blocker }: Post) => JSON.stringify(blocker);
  const blockers = new Map(round.flatMap((post) => (post.blocker ? [[post.id, post] as const] : [])));
  const byWork = new Map<string, Map<string, Post>>();
  for (const post of round.reverse()) {
    const answered = blockers.get(post.replyTo?.post ?? "");
    if (answered) byWork.get(workOf(answered))?.delete(wordsOf(answered));
    else if (post.blocker) {
      const standing = byWork.get(workOf(post)) ?? new Map<string, Post>();
      const first = standing.get(wordsOf(post));
      const endedAt = first && endOf(first, first.about ? await find(first.about) : undefined);
      if (!first || (endedAt !== undefined && endedAt <= post.createdAt)) standing.set(wordsOf(post), post);
      byWork.set(workOf(post), standing);
    } else if (post.kind === "checkpoint") byWork.delete(workOf(post));
  }
  const open = [];
  for (const post of [...byWork.values()].flatMap((standing) => [...standing.values()])) {
    const task = post.about ? await find(post.about) : undefined;
    if (endOf(post, task) === undefined) open.push({ post, task });
  }
  return open;
}

/** When it was dismissed, or its task ended. */
function endOf(post: Post, task: Task | undefined): string | undefined {
  const times = [
    receiptOf(post, HUMAN)?.acknowledgedAt,
    task?.thread?.find(({ kind, at }) => NEW_STARTS.includes(kind) && at > post.createdAt)?.at,
    task && !isOpen(task) && task.updatedAt >= post.createdAt ? task.updatedAt : undefined,
  ];
  return times.flatMap((time) => time ?? []).sort()[0];
}

/** A message only has to be seen. The person also takes a blocker off their list, and its agent is told nothing. */
export function dismissal(post: Post, view: CallerView): BoardEvent[] {
  const { id, blocker } = post;
  const isOnBoard = view.board.posts.has(id);
  if (!blocker || view.actor.name !== HUMAN) return isOnBoard ? postReceipts([post], view) : [];
  if (receiptOf(post, HUMAN)?.acknowledgedAt) return [];
  const restored: BoardEvent[] = isOnBoard ? [] : [{ type: "post.restored", post: id, record: post }];
  return [...restored, { type: "post.acknowledged", post: id }];
}
