// What both sides are told when a task meets a window in another checkout.
import { quoted } from "../../base/text.ts";
import { isInOtherCheckout } from "../../board/inbox/windows.ts";
import type { Task } from "../../board/model/task.ts";
import { type BoardView, workTreeOf } from "../../board/model/view.ts";
import type { Context } from "../../context/context.ts";
import type { OpenSession } from "../../delivery/reach.ts";
import { isKnownFolder } from "../../settings/known-folders.ts";
import { branchAt, isRealCheckout } from "../../worktree/head.ts";
import { ownWorkTree } from "./place-of-work.ts";

/** For the sender, if only windows in other checkouts can take the task. */
export function windowElsewhere(task: Task, reach: OpenSession[], { board }: BoardView, context: Context) {
  const [first] = reach;
  if (!first || !reach.every(({ session }) => isInOtherCheckout(session, task))) return undefined;
  const there = workTreeOf({ project: task.project, workTree: first.session.workTree }, board);
  return there && `That session is in another checkout than the task: ${described(there, context)}.`;
}

/** For whoever has claimed it. A run's own worktree begins as the sender's checkout is. */
export function claimedElsewhere(task: Task, context: Context): string | undefined {
  const [home, here] = [workTreeOf(task, context.store.state), ownWorkTree(task, context)];
  if (!home || !here || home === here || task.runWorktree) return undefined;
  return `It was sent from ${described(home, context)}. You are in ${described(here, context)}.`;
}

function described(folder: string, { paths }: Context): string {
  const branch = isKnownFolder(folder, paths) && isRealCheckout(folder) ? branchAt(folder) : undefined;
  return `${quoted(folder, 300)}${branch ? `, on the branch ${quoted(branch, 200)}` : ""}`;
}
