// Takes one task's change out of the checkout again, by a merge, so that all that has happened there since stays.
import { oneLine, quoted } from "../base/text.ts";
import { isTarget } from "../runs/worktree/checkout.ts";
import type { Written } from "../runs/worktree/ledger.ts";
import { endInPlace } from "../runs/worktree/stint.ts";
import { branchAt, operationAt } from "../worktree/head.ts";
import { openRepository } from "../worktree/repository.ts";
import { namedFiles } from "../worktree/trees/commits.ts";
import { pathsBetween } from "../worktree/trees/edits.ts";
import { inverse, merge } from "../worktree/trees/merge.ts";
import { commitAt, isAncestor } from "../worktree/trees/move-branch.ts";
import { readCheckout } from "../worktree/trees/read-files.ts";
import { commitOnHead, isCheckedOut } from "./commit.ts";
import { Held, type Job, ledgerOf } from "./job.ts";
import type { Landing } from "./landing.ts";
import { readStint } from "./record.ts";
import { openTarget, targetOf } from "./target.ts";
import { ATTEMPTS, keepsChanging, report, write } from "./write.ts";

export async function undo(job: Job): Promise<void> {
  const { task } = job;
  const stint = task.runWorktree ? undefined : task.landing?.stint;
  const ledger = stint ? await readStint(stint, job) : ledgerOf(job);
  endInPlace(ledger);
  const last = ledger.landings.at(-1);
  if (!last) throw new Held("other", `Nothing of task ${task.id} has landed on this machine.`);
  const isFirst = isTarget(last.checkout, ledger.facts.target) || last.checkout === ledger.facts.target.checkout;
  const target = targetOf(ledger, job, isFirst ? ledger.facts.target : { checkout: last.checkout });
  const landing: Landing = { ...(await openTarget(target, ledger, job)), job, ledger, change: last.change };
  if (last.mode === "branch") return removeBranch(last, landing);
  await takeOut(
    ledger.landings.filter(({ mode, checkout }) => mode !== "branch" && checkout === last.checkout).reverse(),
    landing,
  );
}

/** `writes` are the task's, newest first. */
async function takeOut(writes: Written[], first: Landing): Promise<void> {
  const { trees, job, target } = first;
  const { checkout } = target;
  const touched = (await Promise.all(writes.map(({ base, tree }) => pathsBetween(trees, base, tree)))).flat();
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const operation = operationAt(checkout);
    if (operation) throw new Held("other", `The checkout is in the middle of ${operation}. Nothing was changed.`);
    const repository = await openRepository(checkout, job.site.env);
    const landing = { ...first, repository, target: { ...target, branch: branchAt(checkout) } };
    const now = await readCheckout(trees, repository, touched);
    let { tree } = now;
    for (const written of writes) {
      const merged = await merge(trees, inverse(written), tree);
      const way = `Nothing was changed. \`agentbridge diff ${job.task.id}\` shows what there is to take out by hand.`;
      if (merged.conflicts.length > 0)
        throw new Held("conflict", `Its lines in ${namedFiles(merged.conflicts)} have been edited since. ${way}`);
      tree = merged.tree;
    }
    const committed: Written[] = [];
    for (const written of writes)
      if (written.commit && (await isAncestor(repository, written.commit, repository.head))) committed.push(written);
    const message = `Undo ${JSON.stringify(oneLine(job.task.subject))}\n\nThis takes back task ${job.task.id} on agentbridge.\n`;
    const move = committed.length > 0 ? await commitOnHead(landing, now, committed.map(inverse), message) : undefined;
    if (tree === now.tree && !move)
      throw new Held(
        "other",
        "The checkout does not have its change. It has been taken out already, or is on another branch.",
      );
    const how = move
      ? { mode: "commit" as const, commit: move.to, branch: landing.target.branch }
      : { mode: "files" as const };
    if (await write(landing, { ...how, base: now.tree, tree, isUndo: true }, move)) return;
  }
  throw keepsChanging(job);
}

async function removeBranch(last: Written, { repository, ledger, trees, job }: Landing): Promise<void> {
  const { branch = "", commit = "" } = last;
  const tip = await commitAt(repository, `refs/heads/${branch}`);
  const isUsed =
    (tip && tip !== commit) ||
    (await isCheckedOut(repository, branch)) ||
    (await isAncestor(repository, commit, repository.head));
  if (isUsed)
    throw new Held(
      "other",
      `Its branch ${quoted(branch, 200)} has been added to, checked out or merged. Nothing was changed. \`git revert ${commit.slice(0, 12)}\` takes it back.`,
    );
  if (tip) await repository.git(["update-ref", "--no-deref", "-d", `refs/heads/${branch}`, commit]);
  const [first = last] = ledger.landings;
  const written: Written = { ...last, change: { base: first.base, tree: last.tree }, isUndo: true };
  ledger.facts.intent = { written, step: last.change };
  await report(ledger, job, trees);
}
