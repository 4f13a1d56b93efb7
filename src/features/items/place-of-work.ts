// The checkout in which a task was done, and what was recorded of it.
import { existsSync } from "node:fs";
import { quoted } from "../../base/text.ts";
import { type HandIn, parseManifest, type RecordedFile } from "../../board/model/code.ts";
import type { Task } from "../../board/model/task.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import type { Context } from "../../context/context.ts";
import { isOneRepository, locate, projectAt, workTreeAt } from "../../context/locate.ts";
import { isKnownFolder } from "../../settings/known-folders.ts";
import { wholeText } from "../../store/board-store.ts";

export async function recordedFiles({ manifest }: HandIn, { store }: Context): Promise<RecordedFile[] | undefined> {
  return parseManifest(await wholeText(store, manifest));
}

/** The caller's checkout, if it is one of the task's project. */
export function ownWorkTree({ project }: Task, { location, store }: Context): string | undefined {
  const isInProject = project === null || projectAt(location, store.state)?.name === project;
  return isInProject ? workTreeAt(location, store.state) : undefined;
}

/** An agent may move to a worktree after its claim, or report from the main checkout on work that it claimed in one. */
export function placeOfWork(task: Task, context: Context): string | undefined {
  const here = ownWorkTree(task, context);
  const { claimedIn } = task;
  if (claimedIn === undefined || claimedIn === here) return here;
  const there = locate(claimedIn);
  const isInMain = here === projectAt(context.location, context.store.state)?.root;
  if (here !== undefined)
    return isInMain && isOneRepository(there, context.location) && existsSync(claimedIn) ? claimedIn : here;
  const project = projectAt(there, context.store.state)?.name;
  return task.project === null || project === task.project || !existsSync(claimedIn) ? claimedIn : undefined;
}

/** Why a folder that the journal names is not read. Anyone could have written it there, so something else must vouch. */
export function obstacleTo(workTree: string, { location, paths }: Context): string | undefined {
  if (workTree === (location.repository?.workTree ?? location.folder)) return undefined;
  if (isFar(workTree)) return `the folder ${quoted(workTree, 200)} is on another machine`;
  if (!existsSync(workTree)) return `the folder ${quoted(workTree, 200)} is gone`;
  const there = locate(workTree);
  const { folder, repository } = there;
  const root = repository?.workTree === workTree ? repository.root : undefined;
  const isOfKnownRepository = root !== undefined && (isOneRepository(there, location) || isKnownFolder(root, paths));
  if (isOfKnownRepository || (folder === workTree && isKnownFolder(workTree, paths))) return undefined;
  return `${quoted(workTree, 200)} is not a known folder`;
}
