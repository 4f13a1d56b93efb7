// The one worktree in which all the steps of a workflow work.
import { existsSync, mkdirSync } from "node:fs";
import type { Task } from "../board/model/task.ts";
import { record } from "../runs/monitor.ts";
import { withChange } from "../runs/worktree/change.ts";
import { openWorktree } from "../runs/worktree/open.ts";
import { findTask } from "../store/board-store.ts";
import { startOfPatch } from "../worktree/trees/patch.ts";
import type { Flow } from "./flow.ts";
import { inWorktree } from "./place.ts";

export interface Workspace {
  /** A full path into the checkout becomes the same in the worktree. Any other word stays. */
  moved(word: string): string;
  /** The same for a folder, which is made if the worktree lacks it. */
  folder(path: string): string;
}

export async function enterWorktree(flow: Flow): Promise<Workspace> {
  const { id, started, supervisor } = flow;
  if (!flow.worktree || !existsSync(flow.worktree)) {
    const { folder } = (await openWorktree(await ownTask(flow), started.workTree, supervisor, supervisor.signal)).slot;
    await record(supervisor, () => [{ type: "landing.placed", task: id, worktree: folder }]);
    flow.worktree = folder;
  }
  const { worktree } = flow;
  const moved = (word: string) => inWorktree(word, started, worktree);
  return {
    moved,
    folder(path) {
      if (existsSync(path) && moved(path) !== path) mkdirSync(moved(path), { recursive: true });
      return moved(path);
    },
  };
}

export async function diffOfWorktree(flow: Flow, maxBytes: number): Promise<string> {
  const patch = await withChange(await ownTask(flow), undefined, flow.supervisor, (trees, change) =>
    startOfPatch(trees, change, 2 * maxBytes),
  );
  return patch?.text ?? "";
}

async function ownTask({ id, supervisor }: Flow): Promise<Task> {
  return (await findTask(supervisor.store, id)) as Task;
}
