// Gives a task back on top of the checkout as it is now. Mending happens in its worktree, so the queue goes on meanwhile.

import { namedTasks } from "../board/inbox/dependencies.ts";
import { isMending } from "../board/landing/turn.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { folderOfWork, type LandingNote } from "../board/model/landing.ts";
import type { Task } from "../board/model/task.ts";
import { isFar } from "../board/team/elsewhere.ts";
import { forFolder } from "../runs/rights/project-environment.ts";
import { targetAt } from "../runs/worktree/checkout.ts";
import { leaveFor } from "../runs/worktree/leave.ts";
import { Ledger } from "../runs/worktree/ledger.ts";
import { openWorktree } from "../runs/worktree/open.ts";
import { readChange } from "../runs/worktree/release.ts";
import { nameOfParcel } from "../runs/worktree/start.ts";
import { fromRaw, type Raw } from "../worktree/run-git.ts";
import { namedFiles } from "../worktree/trees/commits.ts";
import { pathsBetween } from "../worktree/trees/edits.ts";
import { type Merged, merge, withBothSides } from "../worktree/trees/merge.ts";
import { pack } from "../worktree/trees/parcel.ts";
import type { Reading } from "../worktree/trees/read-files.ts";
import { type Checked, noted, sentenceOf, tailOf } from "./check.ts";
import { step } from "./job.ts";
import type { Landing } from "./landing.ts";
import { mayGoBack, sendBack } from "./send-back.ts";

const MAX_NAMED_FILES = 100;

export async function backWithConflict(landing: Landing, merged: Merged, now: Reading): Promise<void> {
  const { job, trees, change } = landing;
  const { task, site } = job;
  const files = merged.conflicts.map(fromRaw);
  // Were both sent back now, the second would only conflict again with what the first makes of it.
  const isAhead = (other: Task) =>
    other.id !== task.id &&
    other.project === task.project &&
    isMending(other) &&
    other.landing?.mending?.some((path) => files.includes(path));
  const ahead = task.landing?.mending
    ? undefined
    : site.store.state.tasks.where(({ landing }) => landing?.mending !== undefined).find(isAhead);
  if (ahead) return void (await step(job, () => [{ type: "landing.queued", task: task.id, behind: ahead.id }]));

  const others = await landedIn(merged.conflicts, landing);
  const cause =
    others.length > 0 ? `${namedTasks(others)}, which landed first, or the person's edits` : "edits in the checkout";
  const problem = `It conflicts in ${namedFiles(merged.conflicts)} with ${cause}. Its worktree now has the newer code, with git's markers.`;
  const both = await withBothSides(trees, merged, change, now.tree);
  await giveBack(landing, both, now, (fresh, note) =>
    sendBack(fresh, problem, { ...note, mending: both.conflicts.slice(0, MAX_NAMED_FILES).map(fromRaw) }),
  );
}

export async function backWithFailure(landing: Landing, failure: Checked, merged: string, now: Reading): Promise<void> {
  const problem = `Merged with the checkout, which passes by itself, the check ${sentenceOf(failure)} Its worktree now has the merged code.`;
  await giveBack(landing, { tree: merged, conflicts: [] }, now, (fresh, note) => [
    ...noted(failure, landing.job),
    ...sendBack(fresh, problem, note, tailOf(failure)),
  ]);
}

async function giveBack(
  landing: Landing,
  merged: Merged,
  now: Reading,
  events: (task: Task, note?: LandingNote) => BoardEvent[],
): Promise<void> {
  const { job, ledger, trees, repository } = landing;
  const { task, site, signal } = job;
  const isForAfar = isFar(task.runWorktree ?? "") && mayGoBack(task, merged.conflicts.length > 0);
  const parcel = isForAfar ? await pack(trees, { base: now.tree, tree: merged.tree }) : undefined;
  // Somebody may have gone on editing there since the hand-in.
  await readChange(ledger, site);
  const later = await merge(trees, { base: landing.change.tree, tree: ledger.facts.change.tree }, merged.tree);
  const isRebased = ledger.facts.change.base !== landing.change.base;
  const change = isRebased
    ? { base: ledger.facts.change.base, tree: ledger.facts.change.tree }
    : { base: now.tree, tree: later.tree };
  ledger.update({
    ...{ change, basedAt: Date.now(), builtOn: undefined, stint: undefined },
    target: { ...(leaveFor(ledger)?.target ?? ledger.facts.target), ...(!isRebased && targetAt(repository)) },
    conflicts: [...merged.conflicts, ...later.conflicts],
    worktree: ledger.facts.worktree === "ready" ? "stale" : ledger.facts.worktree,
    ...(parcel && { parcel: nameOfParcel(parcel) }),
  });
  if (parcel) return void (await step(job, (fresh) => events(fresh, { parcel })));
  const { slot } = await openWorktree(task, repository.workTree, await forFolder(repository.workTree, site), signal);
  const placed: BoardEvent = { type: "landing.placed", task: task.id, worktree: slot.folder, isUnlanded: true };
  // One from another machine that cannot go back there is for the person here.
  const isStranded = isFar(folderOfWork(task) ?? "");
  await step(job, (fresh) => [
    placed,
    ...events({ ...fresh, runWorktree: slot.folder, ...(isStranded && { to: null }) }),
  ]);
}

/** The tasks that have written these files in the checkout since this one began. */
async function landedIn(files: Raw[], { job: { task, site }, ledger, trees, target }: Landing): Promise<string[]> {
  const ids: string[] = [];
  for (const other of site.store.state.tasks.where(
    ({ landing, project }) => project === task.project && landing?.landed !== undefined,
  )) {
    const last = other.id === task.id ? undefined : Ledger.of(other, site)?.landings.at(-1);
    if (!last || last.checkout !== target.checkout || last.mode === "branch" || last.at < ledger.facts.basedAt)
      continue;
    if ((await pathsBetween(trees, last.base, last.tree)).some((path) => files.includes(path))) ids.push(other.id);
  }
  return ids;
}
