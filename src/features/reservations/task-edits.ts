// What an edit means for the tasks that are under way.
import { join } from "node:path";
import { noting } from "../../base/faults.ts";
import { quoted } from "../../base/text.ts";
import { listFor, MAX_NOTED_FILES, tasksAtWorkIn } from "../../board/tasks/evolve-landing.ts";
import { type Context, launchingRun } from "../../context/context.ts";
import { locate } from "../../context/locate.ts";
import { fromRoot, isWithin } from "../../settings/paths.ts";
import { realPath } from "./tree-paths.ts";

/** Why a run in a worktree may not edit these: one of them is in the checkout that its worktree is a copy of. */
export function strayEdit(paths: string[], context: Context): string | undefined {
  const run = launchingRun(context);
  const { workTree: own, root } = locate(run?.launched?.folder ?? "").repository ?? {};
  const original = run?.workTree === own ? root : run?.workTree;
  if (!own || !original) return undefined;
  const stray = paths
    .map((path) => realPath(path, context.location.folder))
    .find((file) => isWithin(file, original) && !isWithin(file, own));
  return stray && `That file is in the person's checkout. Yours is ${quoted(join(own, fromRoot(stray, original)))}.`;
}

export async function noteEdits(paths: string[], { location, store, caller: { actor } }: Context): Promise<void> {
  const workTree = location.repository?.workTree ?? "";
  const inside = paths.map((path) => realPath(path, location.folder)).filter((file) => isWithin(file, workTree));
  const files = inside.slice(0, MAX_NOTED_FILES).map((file) => fromRoot(file, workTree));
  const isNews = tasksAtWorkIn(workTree, store.state).some((task) => {
    const noted = task.landing?.[listFor(task, actor)] ?? [];
    return noted.length < MAX_NOTED_FILES && files.some((file) => !noted.includes(file));
  });
  if (isNews)
    await store
      .note(() => ({ actor, events: [{ type: "files.edited", workTree, files }] }))
      .catch(noting("noting an edit"));
}
