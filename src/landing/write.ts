// Writes a merged tree into a checkout, whole or not at all. The intent is saved first, so a driver that comes after a
// kill can tell how far it got. If that was not all the way, what was written is taken out, and the landing begins again.

import type { Phase } from "../board/landing/turn.ts";
import { landedText } from "../board/landing/wording.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isAllowedFrom } from "../board/model/lifecycle.ts";
import { moveTask } from "../board/tasks/move.ts";
import { SOURCES } from "../hosts/common/repository-settings.ts";
import { recordEnd } from "../runs/monitor.ts";
import type { Opened } from "../runs/worktree/checkout.ts";
import { leaveFor, revokeLeave } from "../runs/worktree/leave.ts";
import { type Intent, Ledger, type Written } from "../runs/worktree/ledger.ts";
import { hasNewParcel } from "../runs/worktree/start.ts";
import { ownFiles } from "../worktree/capture.ts";
import { branchAt } from "../worktree/head.ts";
import { fromRaw, type Raw } from "../worktree/run-git.ts";
import { namedFiles } from "../worktree/trees/commits.ts";
import { editsBetween, withEdits } from "../worktree/trees/edits.ts";
import { inverse, merge } from "../worktree/trees/merge.ts";
import { type BranchMove, commitAt, isAncestor, moveCheckedOut, releaseIndex } from "../worktree/trees/move-branch.ts";
import { readCheckout } from "../worktree/trees/read-files.ts";
import type { Trees } from "../worktree/trees/store.ts";
import {
  rescueLateWrites,
  type Stage,
  setUp,
  stageOf,
  surprises,
  swap,
  takeDown,
  writtenOf,
} from "../worktree/trees/write-files.ts";
import { Held, type Job, step, stillStands } from "./job.ts";
import type { Landing } from "./landing.ts";
import { openTarget, targetOf } from "./target.ts";

export const ATTEMPTS = 12;

/** Hosts ask before an agent edits these, since they start programs. */
const HOSTS_OWN = new Set([...SOURCES.map(({ name }) => name.split("/")[0]), ".agents", ".vscode", ".idea"]);

/** Returns false, with the checkout as it was, if that has changed and must be merged again. `notes` are stored first. */
export async function write(
  landing: Landing,
  outcome: Omit<Written, "checkout" | "at" | "change">,
  branch: BranchMove | undefined,
  notes: BoardEvent[] = [],
): Promise<boolean> {
  const { trees, ledger, job, target, change } = landing;
  const stage = stageOf(target.checkout, job.task.id, await editsBetween(trees, outcome.base, outcome.tree));
  refuseBeyondEditing(
    stage.edits.map(({ path }) => path),
    landing,
  );
  const written: Written = { ...outcome, change, checkout: target.checkout, at: Date.now() };
  const intent: Intent = { written, branch, step: { base: outcome.base, tree: outcome.tree } };
  ledger.update({ intent });
  let isBegun = false;
  try {
    await setUp(trees, stage);
    const inTheWay = surprises(stage);
    // No reading of the checkout shows an ignored file, so merging again would not help.
    const ignored = inTheWay.filter((path) => !stage.edits.some((edit) => edit.path === path));
    if (ignored.length > 0)
      throw new Held(
        "other",
        `${namedFiles(ignored)} is in the way. Move it, then run \`agentbridge ${verbOf(written)} ${job.task.id}\`.`,
      );
    if (inTheWay.length > 0) return false;
    // From this commit on, the task can no longer be canceled.
    isBegun = await step(job, () => [...notes, { type: "landing.writing", task: job.task.id }]);
    if (!isBegun) return true;
  } finally {
    if (!isBegun) {
      takeDown(stage);
      ledger.update({ intent: undefined });
    }
  }
  ledger.update({ intent: { ...intent, isStaged: true } });
  try {
    swap(stage);
  } catch (error) {
    await takeBack(ledger, landing, job);
    throw error;
  }
  return finish(ledger, landing, job);
}

/** Deals with what an earlier driver has left. Returns whether that has ended the phase. */
export async function settleIntent(job: Job, phase: Phase): Promise<boolean> {
  const ledger = Ledger.of(job.task, job.site);
  const { intent, writes = [], isUnreported } = ledger?.facts ?? {};
  const last = writes.at(-1);
  // The intent is struck out before its stage is taken down.
  if (ledger && !intent && phase !== "record" && phase !== "check")
    for (const checkout of [last?.checkout ?? [], targetOf(ledger, job)?.checkout ?? []].flat())
      takeDown(stageOf(checkout, job.task.id));
  // A hand-in on another machine leaves this ledger as the task's last landing has left it.
  const isNewCode = phase === "land" && hasNewParcel(job.task, ledger, job.site);
  if (ledger && !intent && isUnreported && !isNewCode && last && phase === (last.isUndo ? "undo" : "land")) {
    await tell(last, ledger, job);
    return true;
  }
  if (!ledger || !intent) return false;
  const place =
    intent.written.checkout === ledger.facts.target.checkout ? undefined : { checkout: intent.written.checkout };
  const opened = await openTarget(targetOf(ledger, job, place ?? ledger.facts.target), ledger, job);
  if (phase === (intent.written.isUndo ? "undo" : "land")) return finish(ledger, opened, job);
  // A commit that is on its branch has landed, whatever has been asked for since.
  if (await isOnItsBranch(intent.branch, opened)) return (await finish(ledger, opened, job)) && !stillStands(job);
  await takeBack(ledger, opened, job);
  return false;
}

async function isOnItsBranch(move: BranchMove | undefined, { repository }: Opened): Promise<boolean> {
  return move !== undefined && isAncestor(repository, move.to, await commitAt(repository, move.ref));
}

async function finish(ledger: Ledger, opened: Opened, job: Job): Promise<boolean> {
  const { repository, trees } = opened;
  const intent = ledger.facts.intent as Intent;
  const { branch, written } = intent;
  const stage = await stageFor(intent, opened, job);
  const saved = intent.isStaged ? await rescueLateWrites(stage) : [];
  await tellOfRescue(saved, job);
  const hasMoved = await isOnItsBranch(branch, opened);
  const isWhole = !intent.isBack && intent.isStaged && writtenOf(stage).length === stage.edits.length;
  const isOnBranch = written.mode === "commit" && branchAt(repository.workTree) === written.branch;
  const moveBranch = (move: BranchMove) =>
    moveCheckedOut(repository, move, `agentbridge: ${verbOf(written)} task ${job.task.id}`).catch(async (error) => {
      if (!(await isOnItsBranch(move, opened))) await takeBack(ledger, opened, job);
      throw error;
    });
  const isDone = branch ? ((isWhole || hasMoved) && isOnBranch ? await moveBranch(branch) : hasMoved) : isWhole;
  await (isDone ? report(ledger, job, trees, stage) : takeBack(ledger, opened, job));
  return Boolean(isDone);
}

/** The intent has been carried out. */
export async function report(ledger: Ledger, job: Job, trees: Trees, stage?: Stage): Promise<void> {
  const { intent, writes = [], change } = ledger.facts;
  const written = { ...(intent as Intent).written, at: Date.now() };
  // After an undo the change is the task's again, so that it can be mended or landed once more.
  const undone = written.isUndo && (written.mode === "branch" ? written.change : inverse(written));
  const next = undone
    ? { base: undone.base, tree: (await merge(trees, change, undone.tree)).tree }
    : { base: written.change.tree, tree: change.tree };
  const isStale = undone && ledger.facts.worktree === "ready";
  ledger.update({
    ...{ intent: undefined, writes: [...writes, written], isUnreported: true, change: next, conflicts: undefined },
    ...(undone && { stint: undefined, handedIn: undefined }),
    ...(isStale && { worktree: "stale" }),
  });
  if (stage) takeDown(stage);
  await tell(written, ledger, job);
}

async function tell(
  { mode, commit, branch, isUndo }: Written,
  ledger: Ledger,
  { task: { id }, site }: Job,
): Promise<void> {
  const landed = { mode, commit, branch };
  const isUnchecked = leaveFor(ledger)?.isUnchecked;
  await recordEnd(site, ({ board }) => {
    const task = board.tasks.get(id);
    if (!task || !isAllowedFrom(isUndo ? "undone" : "landed", task.status)) return [];
    const how = mode === "commit" ? `, by commit ${commit?.slice(0, 12)}` : "";
    if (isUndo)
      return [
        moveTask(task, "undone", {
          body: `Its change has been taken back${how}. \`agentbridge land ${id}\` brings it in again.`,
        }),
      ];
    const check = isUnchecked
      ? ", unchecked, as the person wanted"
      : task.landing?.check?.result === "passed"
        ? ""
        : ". No check is set";
    return [
      moveTask(task, "landed", {
        body: `It has landed ${landedText(landed)}${check}.`,
        wake: true,
        landing: { landed },
      }),
    ];
  });
  revokeLeave(ledger);
}

/** Takes out what has been written so far, around whatever the person has typed since. */
async function takeBack(ledger: Ledger, opened: Opened, job: Job): Promise<void> {
  const { trees, repository } = opened;
  releaseIndex(repository);
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const intent = ledger.facts.intent as Intent;
    const stage = await stageFor(intent, opened, job);
    if (intent.isStaged) await tellOfRescue(await rescueLateWrites(stage), job);
    const reached = await withEdits(trees, intent.step.base, intent.isStaged ? writtenOf(stage) : []);
    const goal = intent.isBack ? intent.step.tree : intent.step.base;
    if (reached === goal) {
      ledger.update({ intent: undefined });
      return takeDown(stage);
    }
    const now = await readCheckout(
      trees,
      repository,
      stage.edits.map(({ path }) => path),
    );
    const { tree, conflicts } = await merge(trees, { base: reached, tree: goal }, now.tree);
    if (conflicts.length > 0) {
      ledger.update({ intent: undefined });
      takeDown(stage);
      throw new Held(
        "conflict",
        `It was cut short while its files were written, and ${namedFiles(conflicts)} has been edited since. So part of it is in the checkout. \`agentbridge land ${job.task.id}\` brings in the rest.`,
      );
    }
    const back: Intent = { written: intent.written, step: { base: now.tree, tree }, isBack: true };
    ledger.update({ intent: back });
    const next = await stageFor(back, opened, job);
    await setUp(trees, next);
    ledger.update({ intent: { ...back, isStaged: true } });
    swap(next);
  }
  throw keepsChanging(job);
}

async function stageFor(
  { step: { base, tree } }: Intent,
  { trees, repository }: Opened,
  { task }: Job,
): Promise<Stage> {
  return stageOf(repository.workTree, task.id, await editsBetween(trees, base, tree));
}

async function tellOfRescue(paths: Raw[], { task, site }: Job): Promise<void> {
  const body = `A program wrote to a file just as that was replaced. What it wrote is in ${namedFiles(paths)}.`;
  if (paths.length > 0) await recordEnd(site, () => [{ type: "task.noted", task: task.id, kind: "worktree", body }]);
}

/** A change from the journal was made under no host's rules, so it gets no more than those would have let it do. */
function refuseBeyondEditing(paths: Raw[], { repository, ledger, job: { task } }: Landing): void {
  const ours = paths.filter(ownFiles(repository));
  if (ours.length > 0)
    throw new Held("other", `It would write ${namedFiles(ours)}, which is the board's or one of our settings.`);
  const isHosts = (path: Raw) =>
    fromRaw(path)
      .toLowerCase()
      .split("/")
      .some((name) => HOSTS_OWN.has(name));
  const guarded = ledger.facts.isForeign && !leaveFor(ledger) ? paths.filter(isHosts) : [];
  if (guarded.length === 0) return;
  const way = `Read \`agentbridge diff ${task.id}\`, then run \`agentbridge land ${task.id}\` yourself.`;
  throw new Held(
    "other",
    `It comes from another machine, and changes settings that can start programs: ${namedFiles(guarded)}. ${way}`,
  );
}

export function keepsChanging({ task }: Job): Held {
  return new Held(
    "other",
    `The files that it changes keep changing in the checkout, or one that git ignores is in their way. Stop what writes them, then repeat it for task ${task.id}.`,
  );
}

function verbOf({ isUndo }: Pick<Written, "isUndo">): string {
  return isUndo ? "undo" : "land";
}
