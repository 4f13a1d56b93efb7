import { existsSync } from "node:fs";
import type { TaskRehomed } from "../../board/model/projects.ts";
import type { Task } from "../../board/model/task.ts";
import { workTreeOf } from "../../board/model/view.ts";
import type { Context } from "../../context/context.ts";
import { locate, projectAt } from "../../context/locate.ts";

/**
 * For a step that starts a task anew. If the checkout that it was sent from has gone, it is now for the caller's, or
 * else for the main one. No courier decides that, as the work may need what the old checkout held.
 */
export function rehome(task: Task, { store, location }: Context): TaskRehomed[] {
  const board = store.state;
  const project = board.projects.get(task.project ?? "");
  const folder = workTreeOf(task, board);
  if (!project || project.machine || folder === undefined) return [];
  const there = locate(folder);
  // The root of a bare repository is no checkout, and neither is what a removed worktree leaves behind.
  const isCheckout = project.mark ? there.repository?.workTree === folder : existsSync(folder);
  if (isCheckout && projectAt(there, board)?.name === project.name) return [];

  const here = projectAt(location, board)?.name === project.name ? location.repository?.workTree : undefined;
  const workTree = here === project.root ? undefined : here;
  return workTree === task.workTree ? [] : [{ type: "task.rehomed", task: task.id, workTree }];
}
