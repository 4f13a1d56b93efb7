// Whether an asked run gets a worktree, and what becomes of its code.

import { hasOwnWorktree } from "../../board/landing/turn.ts";
import type { LandingTerms } from "../../board/model/landing.ts";
import { isOnItsWay } from "../../board/model/landing.ts";
import { type Run, tasksOfRun } from "../../board/model/run.ts";
import { exceeds, isOpen, type Level, type Task } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { badOption } from "../../runs/rights/refusal.ts";
import { findTask } from "../../store/board-store.ts";
import { type TermsRequest, termsFor } from "../items/terms.ts";
import { hasLostWorktree, type Place } from "./ask-place.ts";

interface Setting {
  place: Place;
  permissions: Level;
  /** The run that this one goes on from, and the task whose worktree it takes over. */
  origin?: Run;
  owner?: Task;
}

/** The task of an earlier run, if the next is to have its worktree. One that only reads can do so where that is. */
export async function worktreeToTake(
  origin: Run | undefined,
  level: Level,
  { store }: Context,
): Promise<Task | undefined> {
  const task =
    origin && hasOwnWorktree(origin) && !origin.isReview
      ? await findTask(store, tasksOfRun(origin)[0] ?? "")
      : undefined;
  const isFinished = task && (!isOpen(task) || isOnItsWay(task) || task.runId === origin?.id);
  return isFinished && (exceeds(level, "plan") || hasLostWorktree(origin)) ? task : undefined;
}

export async function landingOf(
  request: TermsRequest & { isUnwatched?: boolean },
  { place, permissions, origin, owner }: Setting,
  context: Context,
): Promise<{ land?: LandingTerms; wantsWorktree?: boolean }> {
  const { worktree, inPlace, land: mode, check, isUnwatched } = request;
  if (worktree && !place.isRepository)
    throw badOption(
      `${place.cwd} is in no git repository, which --worktree needs.`,
      "Leave it out, or run `git init`.",
    );
  const terms = await termsFor(
    request,
    { permissions, project: place.project?.name ?? null, checkout: place.workTree },
    context,
  );
  if (owner && !inPlace) {
    const checks = [...new Set([...(owner.land?.checks ?? []), ...(terms?.checks ?? [])])];
    const inherited = terms && owner.land ? owner.land.mode : "none";
    return {
      wantsWorktree: true,
      land: {
        ...owner.land,
        ...terms,
        isInPlace: undefined,
        mode: mode ?? inherited,
        checks: checks.length > 0 ? checks : undefined,
        continues: owner.id,
      },
    };
  }
  if (worktree || mode) return { wantsWorktree: true, land: terms && { ...terms, mode: mode ?? "none" } };
  // A conversation stays in the folder that it began in.
  if (terms && isUnwatched && !origin) return { wantsWorktree: !terms.isInPlace, land: terms };
  return {
    wantsWorktree: hasLostWorktree(origin) && !inPlace,
    land: terms && check !== undefined ? { ...terms, isInPlace: true } : undefined,
  };
}
