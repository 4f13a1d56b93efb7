// Merges a task's change elsewhere, checks what that gives, and only then touches the checkout.
import type { BoardEvent } from "../board/model/events.ts";
import { folderOfWork, type LandMode } from "../board/model/landing.ts";
import { workTreeOf } from "../board/model/view.ts";
import { moveTask } from "../board/tasks/move.ts";
import { isFar } from "../board/team/elsewhere.ts";
import { newLedger, openCheckout } from "../runs/worktree/checkout.ts";
import { leaveFor, revokeLeave } from "../runs/worktree/leave.ts";
import { Ledger, type Target } from "../runs/worktree/ledger.ts";
import { settingsAt } from "../runs/worktree/settings.ts";
import { codeBefore, newParcel, targetFor } from "../runs/worktree/start.ts";
import { isKnownFolder, notKnown } from "../settings/known-folders.ts";
import { isOurWorktree } from "../settings/state-folder.ts";
import { openRepository } from "../worktree/repository.ts";
import { pathsBetween } from "../worktree/trees/edits.ts";
import { merge } from "../worktree/trees/merge.ts";
import { type Reading, readCheckout } from "../worktree/trees/read-files.ts";
import { type Checked, checkTree, couldNotRun, noted, sentenceOf, withOutput } from "./check.ts";
import { commitOnHead, landOnBranch } from "./commit.ts";
import { backWithConflict, backWithFailure } from "./conflict.ts";
import { Held, handedInOf, type Job, ledgerOf, step } from "./job.ts";
import type { Landing } from "./landing.ts";
import { openTarget, requireStill, targetOf } from "./target.ts";
import { ATTEMPTS, keepsChanging, write } from "./write.ts";

/**
 * If the checkout changes while the merged tree is checked, it is merged and checked once more. After that the person's
 * newer edits count as made after the landing, or nothing could ever land while they type.
 */
const CHECKS = 2;

export async function land(job: Job): Promise<void> {
  const { task } = job;
  if (task.status !== "landing") return;
  if (!task.landing?.isUnlanded)
    return void (await step(job, (fresh) => [moveTask(fresh, "landed", { body: "No file has changed.", wake: true })]));
  const ledger = await withParcel(job);
  const change = handedInOf(ledger);
  const target = targetOf(ledger, job);
  const mode = modeOf(job, target ?? ledger.facts.target);
  if (mode === "none") return void (await step(job, (fresh) => (fresh.landing?.wants ? [] : [waits(fresh)])));
  const landing: Landing = { ...(await openTarget(target, ledger, job)), job, ledger, change };
  await (mode === "branch" ? landOnBranch(landing) : landInCheckout(landing, mode));
}

function modeOf({ task, site }: Job, { checkout }: Target): LandMode {
  const { land, landing } = task;
  // What was sent from a task's worktree becomes part of that task's change.
  const usual = isOurWorktree(checkout, site.paths) ? "files" : (settingsAt(checkout, task, site).land ?? "files");
  const mode = land?.mode ?? (!land || landing?.stint?.isAside ? "none" : usual);
  if (mode !== "none" || landing?.wants !== "land") return mode;
  return usual === "none" ? "files" : usual;
}

function waits({ id }: Job["task"]): BoardEvent {
  const body = `\`agentbridge diff ${id}\` shows its change, \`agentbridge land ${id}\` takes it over, and \`agentbridge cancel ${id}\` sets it aside.`;
  return { type: "landing.held", task: id, reason: "waits", body };
}

/** Takes in a change that was made on another machine. This one has checked nothing of it yet. */
async function withParcel(job: Job): Promise<Ledger> {
  const { task, site } = job;
  if (!isFar(folderOfWork(task) ?? "")) return ledgerOf(job);
  const known = Ledger.of(task, site);
  const checkout = (known && targetOf(known, job)?.checkout) ?? workTreeOf(task, site.store.state) ?? "";
  if (!isKnownFolder(checkout, site.paths)) throw new Held("other", `Nothing was written, as ${notKnown(checkout)}.`);
  const opened = await openCheckout(checkout, site);
  const { tree } = await readCheckout(opened.trees, opened.repository);
  const parcel = await newParcel(task, known, opened, tree, site);
  if (!parcel) return ledgerOf(job);
  const target = known?.facts.target ?? (await targetFor(task, opened, site));
  const ledger = known ?? newLedger(task, opened.state, target, parcel.change);
  const rounds = { ...ledger.facts.rounds, [task.landing?.round ?? 1]: parcel.change };
  if (known) revokeLeave(known);
  ledger.update({
    ...parcel,
    handedIn: parcel.change,
    rounds,
    builtOn: await codeBefore(task, target, opened, site),
    isUnreported: undefined,
  });
  return ledger;
}

async function landInCheckout(first: Landing, mode: "files" | "commit"): Promise<void> {
  const { trees, target, change, ledger, job } = first;
  const touched = await pathsBetween(trees, change.base, change.tree);
  const read = async () => {
    requireStill(target, job);
    return readCheckout(trees, await openRepository(target.checkout, job.site.env), touched);
  };
  let now = await read();
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const landing = { ...first, repository: now.parts[0].repository };
    await requireCodeBefore(landing, now);
    const merged = await merge(trees, change, now.tree);
    if (merged.conflicts.length > 0) return backWithConflict(landing, merged, now);
    const checked = await checkTree(merged.tree, ledger, landing, job, now);
    if (checked && checked.result !== "passed") return afterFailure(landing, checked, merged.tree, now);
    const commit = mode === "commit" ? await commitOnHead(landing, now) : undefined;

    const checkedOn = now;
    const hasWaited = commit !== undefined || (checked !== undefined && !("isKnown" in checked));
    now = hasWaited ? await read() : now;
    const isSameHead = now.parts[0].repository.head === landing.repository.head;
    if (!isSameHead || (now.tree !== checkedOn.tree && checked && attempt < CHECKS)) continue;
    const final = await merge(trees, { base: checkedOn.tree, tree: merged.tree }, now.tree);
    if (final.conflicts.length > 0) continue;
    const landed = commit
      ? { mode: "commit" as const, commit: commit.to, branch: target.branch }
      : { mode: "files" as const };
    if (await write(landing, { ...landed, base: now.tree, tree: final.tree }, commit, noted(checked, job))) return;
    now = await read();
  }
  throw keepsChanging(job);
}

/** Its own change alone would be half of something. */
async function requireCodeBefore({ trees, ledger, job }: Landing, now: Reading): Promise<void> {
  for (const { task, change } of leaveFor(ledger)?.isUnchecked ? [] : (ledger.facts.builtOn ?? [])) {
    const { tree, conflicts } = await merge(trees, change, now.tree);
    if (tree === now.tree || conflicts.length > 0) continue;
    const { id } = job.task;
    const ways = `Merge that and run \`agentbridge land ${id}\`, or run \`agentbridge land ${id} --mode branch\`.`;
    throw new Held("other", `It builds on task ${task}, whose code is not in the checkout. ${ways}`);
  }
}

/** It is the author's to mend only if the checkout passes without it. */
async function afterFailure(landing: Landing, failure: Checked, merged: string, now: Reading): Promise<void> {
  const { job, ledger } = landing;
  const { id } = job.task;
  if (failure.result === "could_not_run") throw await couldNotRun(failure, job);
  const without = await checkTree(now.tree, ledger, landing, job, now);
  if (without?.result === "passed") return backWithFailure(landing, failure, merged, now);
  await step(job, () => noted(failure, job));
  const ways = `Mend the checkout and run \`agentbridge land ${id}\`, or land it unchecked with \`agentbridge land ${id} --force\`.`;
  throw new Held(
    "check",
    `The checkout does not pass the check without this task either: ${sentenceOf(without ?? failure)} ${ways}${withOutput(without ?? failure)}`,
  );
}
