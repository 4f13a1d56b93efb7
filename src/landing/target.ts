// The checkout that a task lands in, and whether it may be written now.
import { existsSync } from "node:fs";
import { quoted } from "../base/text.ts";
import type { LandingHold } from "../board/model/landing.ts";
import { exceeds } from "../board/model/task.ts";
import { workTreeOf } from "../board/model/view.ts";
import { placeFor } from "../runs/rights/place.ts";
import { isTarget, type Opened, openCheckout } from "../runs/worktree/checkout.ts";
import { leaveFor } from "../runs/worktree/leave.ts";
import { Ledger, type Target } from "../runs/worktree/ledger.ts";
import { isKnownFolder } from "../settings/known-folders.ts";
import { isOurWorktree } from "../settings/state-folder.ts";
import { branchAt, isRealCheckout, operationAt } from "../worktree/head.ts";
import { Held, type Job } from "./job.ts";

/**
 * The ledger says where. The board may say where that folder has moved, and a worktree whose own task has landed passes
 * on to that task's checkout.
 */
export function targetOf(
  ledger: Ledger,
  job: Job,
  target = leaveFor(ledger)?.target ?? ledger.facts.target,
): Target | undefined {
  const { task, site } = job;
  if (isOurWorktree(target.checkout, site.paths)) {
    const parent = Ledger.all(ledger.state).find(({ folder }) => folder === target.checkout);
    const isLeft =
      parent &&
      (parent.facts.worktree !== "ready" || (parent.landings.length > 0 && !parent.hasChange && isClosed(parent, job)));
    return isLeft ? targetOf(parent, job) : parent && target;
  }
  const checkout = [target.checkout, workTreeOf(task, site.store.state)].find(
    (folder) => folder && isTarget(folder, target),
  );
  return checkout ? { ...target, checkout } : undefined;
}

function isClosed({ facts }: Ledger, { site }: Job): boolean {
  return (site.store.state.tasks.get(facts.task)?.status ?? "completed") === "completed";
}

/** For a check, which only copies from it. Any checkout of the project will do once the task's own has gone. */
export function openSource(ledger: Ledger, job: Job): Promise<Opened> {
  const { task, site } = job;
  const root = site.store.state.projects.get(task.project ?? "")?.root;
  const usable = (folder?: string) =>
    folder && isKnownFolder(folder, site.paths) && existsSync(folder) && isRealCheckout(folder);
  const stint = ledger.facts.stint?.folder;
  const checkout = [stint, targetOf(ledger, job)?.checkout, workTreeOf(task, site.store.state), root].find(usable);
  if (checkout) return openCheckout(checkout, site);
  throw gone(ledger.facts.target, job);
}

/** Only where a run at the `edit` level could have started. */
export async function openTarget(
  target: Target | undefined,
  ledger: Ledger,
  job: Job,
): Promise<Opened & { target: Target }> {
  const { site } = job;
  if (!target) throw gone(ledger.facts.target, job);
  const place = exceeds(site.config.ceiling, "plan")
    ? placeFor(target.checkout, target.checkout, "edit", site)
    : `the ceiling is ${site.config.ceiling}`;
  if (typeof place === "string") throw new Held("other", `Nothing was written, as ${place}.`);
  return { ...(await openCheckout(target.checkout, site)), target };
}

function gone({ checkout }: Target, { task }: Job): Held {
  const way = `\`agentbridge land ${task.id} --here\` lands it in the checkout that you run that in.`;
  return new Held("other", `${quoted(checkout, 300)}, which it was sent from, has been removed or replaced. ${way}`);
}

/** What the person is doing comes first. */
export function requireStill({ checkout, branch }: Target, { task }: Job): void {
  const hold: LandingHold = { reason: "busy", folder: checkout, branch };
  const operation = operationAt(checkout);
  if (operation)
    throw new Held(hold, `The checkout is in the middle of ${operation}. It lands by itself once that is over.`);
  const now = branchAt(checkout);
  if (now === branch) return;
  const name = (of: string | undefined) => (of === undefined ? "no branch" : `the branch ${quoted(of, 200)}`);
  throw new Held(
    { ...hold, reason: "branch" },
    `It is for ${name(branch)}, and the checkout is on ${name(now)}. It lands by itself once you are back. ` +
      `\`agentbridge land ${task.id} --here\` lands it where you are, and \`--mode branch\` on a branch of its own.`,
  );
}
