import { noting } from "../base/faults.ts";
import { optionsOf } from "../board/model/run-options.ts";
import { exceeds } from "../board/model/task.ts";
import { isOurWorktree } from "../settings/state-folder.ts";
import { isRealCheckout } from "../worktree/head.ts";
import type { Permit } from "./rights/permit.ts";
import type { Work } from "./try-agent.ts";
import type { Workplace } from "./worktree/workplace.ts";

const workplaces = () => import("./workplaces.ts");

export async function openWorkplace(work: Work, { level }: Permit): Promise<Workplace | undefined> {
  const { run, task, grant, supervisor } = work;
  if (task && optionsOf(run).wantsWorktree)
    return (await workplaces())[run.isReview ? "inCopy" : "inWorktree"](task, work);
  if (isOurWorktree(run.workTree, supervisor.paths)) return (await workplaces()).asGuest(work);
  // A woken run's claim begins a stint, as an open session's does.
  const isRecorded = run.job && !grant.command && exceeds(level, "plan") && isRealCheckout(run.workTree);
  return task && isRecorded ? (await workplaces()).inPlace(task, work).catch(noting("recording a change")) : undefined;
}
