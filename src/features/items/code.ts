import { statSync } from "node:fs";
import { join } from "node:path";
import { type LandingNote, landsHere, mustLand } from "../../board/model/landing.ts";
import { bindingReviewer } from "../../board/model/lifecycle.ts";
import type { Task } from "../../board/model/task.ts";
import { workTreeOf } from "../../board/model/view.ts";
import type { Change } from "../../board/tasks/decide.ts";
import type { Context } from "../../context/context.ts";
import { locate } from "../../context/locate.ts";
import { checksOf } from "../../runs/worktree/settings.ts";
import { gitFolderOf, headCommit, isRealCheckout } from "../../worktree/head.ts";
import { obstacleTo, ownWorkTree, placeOfWork } from "./place-of-work.ts";

/** Git's index of some 5,000 files. Above that, `done` leaves it to a driver to find what has changed. */
const LARGE_INDEX_BYTES = 400_000;

/** A step is decided before the lock is taken, under it, and again if it loses its turn. One survey serves them all. */
const noted = new WeakMap<Change, { state: string; change: Change }>();

/** The change with what it records of the work tree. Refuses to approve code that has changed since, unless forced. */
export async function withCode(change: Change, task: Task, force: boolean, context: Context): Promise<Change> {
  const state = JSON.stringify([task.id, task.code]);
  const earlier = noted.get(change);
  if (earlier?.state === state) return earlier.change;
  const result = { ...change, ...(await notesFor(change, task, force, context)) };
  noted.set(change, { state, change: result });
  return result;
}

async function notesFor(change: Change, task: Task, force: boolean, context: Context): Promise<Partial<Change>> {
  const { action } = change;
  if (action === "done" || action === "review") return handIn(change, task, context);
  // What lands is the tree that was handed in, whatever has become of its folder.
  if (action === "approve")
    return mustLand(task) ? {} : { code: await (await import("./approval.ts")).approval(task, force, context) };
  const here = action === "claim" && context.location.repository && ownWorkTree(task, context);
  const base = here && headCommit(here);
  const stint = here ? stintIn(here, task, context) : undefined;
  return { ...(base && { code: { base } }), ...(stint && { landing: { stint } }) };
}

/** Undefined for a task whose code the board does not look after, or that has a worktree. */
function stintIn(folder: string, task: Task, { store }: Context): LandingNote["stint"] {
  if (!task.land || task.runWorktree || !isRealCheckout(folder)) return undefined;
  const isHome = landsHere(task, store.state) && folder === (workTreeOf(task, store.state) ?? folder);
  return { folder, isAside: isHome ? undefined : true };
}

async function handIn(change: Change, task: Task, context: Context): Promise<Partial<Change>> {
  const isChecked = (checkout: string) => checksOf(task, checkout, context).length > 0 || undefined;
  if (task.runWorktree) return { landing: { isChecked: isChecked(workTreeOf(task, context.store.state) ?? "") } };
  const workTree = placeOfWork(task, context);
  const obstacle = workTree && obstacleTo(workTree, context);
  const stint = workTree && !obstacle ? stintIn(workTree, task, context) : undefined;
  const folder = (stint ?? task.landing?.stint)?.folder;
  const landing = folder ? { stint, isChecked: isChecked(folder) } : undefined;
  if (workTree === undefined) return { landing };
  if (obstacle) return { landing, code: { handIn: { workTree, manifest: "[]", total: 0, unknown: obstacle } } };
  if (!stint || !isLarge(workTree)) return { landing, ...(await surveyed(change, workTree, task, context)) };
  // A reviewer needs the list of its files, which is made in `checking`.
  const isReviewed = change.action === "review" || bindingReviewer(task) !== undefined;
  return { landing: { ...landing, isChecked: landing?.isChecked || isReviewed || undefined } };
}

function isLarge(workTree: string): boolean {
  return (statSync(join(gitFolderOf(workTree), "index"), { throwIfNoEntry: false })?.size ?? 0) > LARGE_INDEX_BYTES;
}

async function surveyed({ files }: Change, workTree: string, task: Task, context: Context): Promise<Partial<Change>> {
  const { pathInTree, survey } = await import("../../worktree/survey.ts");
  const paths = files?.map((typed) => ({ typed, path: pathInTree(typed, context.location.folder, workTree) }));
  const earlier = task.changedFiles?.map((path) => pathInTree(path, workTree, workTree));
  const found = await survey({
    workTree,
    isRepository: locate(workTree).repository?.workTree === workTree,
    // An imported task may have been claimed elsewhere.
    start: task.code?.start ?? { at: task.holder?.since ?? task.createdAt },
    named: [...(earlier ?? []), ...(paths ?? []).map(({ path }) => path)].filter((path) => path !== undefined),
    expected: task.files?.flatMap((path) => pathInTree(path, workTree, workTree) ?? []) ?? [],
    env: context.env,
  });
  return { code: { handIn: found }, files: paths?.map(({ typed, path }) => (path === "" ? "." : (path ?? typed))) };
}
