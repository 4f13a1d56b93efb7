// What is said to a run while it works.

import { timeOf } from "../../base/time.ts";
import type { Board } from "../model/board.ts";
import { ALL, type Post } from "../model/post.ts";
import { type Run, tasksOfRun } from "../model/run.ts";
import type { Task, ThreadEntry } from "../model/task.ts";

export interface Comment {
  task: Task;
  entry: ThreadEntry;
}

/** That which has come since the run began, with any that is void by now. What stood before is in its prompt or was never for it. */
export function guidanceSince(run: Run, { posts }: Board): Post[] {
  const begun = Number(run.id.slice("run-".length));
  return [...posts.values()].filter((post) => post.seq > begun && isGuidanceFor(run, post));
}

export function isGuidanceFor({ id, agent, project }: Run, post: Post): boolean {
  const isAddressed = post.to === ALL ? post.from !== agent : post.to === agent;
  return post.kind === "guidance" && isAddressed && post.fromSession !== id && (post.project ?? project) === project;
}

export function commentsSince(run: Run, board: Board): Comment[] {
  const isNew = (entry: ThreadEntry) => entry.run !== run.id && timeOf(entry.at) >= timeOf(run.createdAt);
  return tasksHeardBy(run, board).flatMap((task) =>
    (task.thread ?? []).filter((entry) => entry.kind === "comment" && isNew(entry)).map((entry) => ({ task, entry })),
  );
}

/** Those that it was started for or has claimed since, and the workflow of a step. */
export function tasksHeardBy(run: Run, { tasks }: Board): Task[] {
  const own = tasksOfRun(run).flatMap((id) => tasks.get(id) ?? []);
  const claimed = run.job ? [] : tasks.where(({ holder }) => holder?.session === run.id);
  const workflows = own.flatMap(({ step }) => (step && tasks.get(step.workflow)) ?? []);
  return [...new Set([...own, ...claimed, ...workflows])];
}
