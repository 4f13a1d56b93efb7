// The phase in which a hand-in is checked by itself.
import { moveTask } from "../board/tasks/move.ts";
import type { Opened } from "../runs/worktree/checkout.ts";
import type { Ledger } from "../runs/worktree/ledger.ts";
import { branchAt, operationAt } from "../worktree/head.ts";
import { type Change, merge } from "../worktree/trees/merge.ts";
import { readCheckout } from "../worktree/trees/read-files.ts";
import { type Checked, checkTree, couldNotRun, noted, sentenceOf, tailOf, waysOn, withOutput } from "./check.ts";
import { backWithConflict, backWithFailure } from "./conflict.ts";
import { Held, handedInOf, type Job, ledgerOf, step } from "./job.ts";
import type { Landing } from "./landing.ts";
import { mayGoBack, sendBack } from "./send-back.ts";
import { openSource } from "./target.ts";

export async function check(job: Job): Promise<void> {
  const ledger = ledgerOf(job);
  const handedIn = handedInOf(ledger);
  const opened = handedIn.base === handedIn.tree ? undefined : await openSource(ledger, job);
  const checked = opened && (await checkTree(handedIn.tree, ledger, opened, job));
  if (checked?.result === "could_not_run") throw await couldNotRun(checked, job);
  if (!opened || checked?.result !== "failed") return pass(checked, job);
  const before = await checkTree(handedIn.base, ledger, opened, job);
  if (before?.result === "failed") return afterBadStart(checked, handedIn, { ledger, opened, job });
  await step(job, (task) => [
    ...noted(checked, job),
    ...sendBack(task, `The check ${sentenceOf(checked)}`, undefined, tailOf(checked)),
  ]);
}

async function pass(checked: Checked | undefined, job: Job): Promise<void> {
  await step(job, (task) => [...noted(checked, job), moveTask(task, "pass", { wake: true })]);
}

/**
 * The code that it began from fails too. The person may have mended that since. If not, the author is asked once, since
 * mending it may be the very task.
 */
async function afterBadStart(
  failure: Checked,
  change: Change,
  { ledger, opened, job }: { ledger: Ledger; opened: Opened; job: Job },
): Promise<void> {
  const { target } = ledger.facts;
  const checkout = opened.repository.workTree;
  const isStill = checkout === target.checkout && branchAt(checkout) === target.branch && !operationAt(checkout);
  if (isStill && !ledger.isInPlace && (await tryOnCheckout({ ...opened, job, ledger, target, change }))) return;
  const { id, landing } = job.task;
  const problem = `The check ${sentenceOf(failure)} It also fails on the code that this task began from.`;
  if (!landing?.failures && mayGoBack(job.task, false)) {
    const request = "If mending that is part of the task, do so. If not, change nothing. Then hand it in again.";
    const body = `${problem} ${request}${withOutput(failure)}`;
    return void (await step(job, (task) => [...noted(failure, job), moveTask(task, "return", { body, wake: true })]));
  }
  await step(job, () => noted(failure, job));
  throw new Held("check", `${problem} ${waysOn("Mend the checkout", id)}${withOutput(failure)}`);
}

/** Returns whether the checkout as it is now has settled what becomes of the task. */
async function tryOnCheckout(landing: Landing): Promise<boolean> {
  const { trees, repository, change, ledger, job } = landing;
  const now = await readCheckout(trees, repository);
  if (now.tree === change.base) return false;
  const merged = await merge(trees, change, now.tree);
  const checked = merged.conflicts.length > 0 ? undefined : await checkTree(merged.tree, ledger, landing, job, now);
  if (checked?.result === "passed") await pass(checked, job);
  else if ((await checkTree(now.tree, ledger, landing, job, now))?.result !== "passed") return false;
  else await (checked ? backWithFailure(landing, checked, merged.tree, now) : backWithConflict(landing, merged, now));
  return true;
}
