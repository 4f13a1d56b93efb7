import { isOwn, standingReservations } from "../../board/model/reservations.ts";
import { tasksAtWorkIn } from "../../board/tasks/evolve-landing.ts";
import { overlapLines } from "../../board/team/overlaps.ts";
import { type Context, callerViewOf, launchingRun } from "../../context/context.ts";
import { editRefusal, isConstitutionHard } from "../../context/enforcement.ts";
import type { Moment } from "../../hosts/common/host.ts";
import { isWithin } from "../../settings/paths.ts";
import { worktreesFolder } from "../../settings/state-folder.ts";

const taskEdits = () => import("./task-edits.ts");

interface Verdict {
  refusal?: string;
  warning?: string;
}

/** The moments at which this session's edits need a look, even while it has no news. */
export function guardedMoments(context: Context): Moment[] {
  if (!context.caller.host?.hook?.edits) return [];
  const overlapMoment = overlapMomentOf(context);
  const moments = new Set<Moment>(isConstitutionHard(context) ? ["before-tool"] : []);
  if (overlapMoment && othersHaveFiles(context)) moments.add(overlapMoment);
  if (isInWorktree(context)) moments.add("before-tool");
  if (isBesideTask(context)) moments.add(noteMomentOf(context));
  return [...moments];
}

/** What stands against an edit of these paths. Relative ones start at the caller's folder. */
export async function judgeEdit(context: Context, moment: Moment | "other", paths: string[]): Promise<Verdict> {
  const unread = moment === "before-tool" && (await editRefusal(context));
  if (unread) return { refusal: `agentbridge refused this edit. ${unread}` };
  const astray = moment === "before-tool" && isInWorktree(context) && (await taskEdits()).strayEdit(paths, context);
  if (astray) return { refusal: `agentbridge refused this edit. ${astray}` };
  if (moment === noteMomentOf(context) && isBesideTask(context)) await (await taskEdits()).noteEdits(paths, context);

  if (moment !== overlapMomentOf(context) || !othersHaveFiles(context)) return {};
  const overlaps = (await import("./edit-overlaps.ts")).editOverlaps(paths, context);
  if (overlaps.length === 0) return {};
  const lines = overlapLines(overlaps, callerViewOf(context));
  const ask = "`agentbridge message --to NAME --body '…'`";
  if (context.config.reservations.onOverlap === "refuse" && overlaps.some(({ isApart }) => !isApart)) {
    const next = `Do other work first, or ask the holder to unreserve it: ${ask}.`;
    return { refusal: ["agentbridge refused this edit.", ...lines, next].join("\n") };
  }
  const next = `Agree with the holder before you change more of it: ${ask}.`;
  return { warning: ["agentbridge: this edit meets a reservation.", ...lines, next].join("\n") };
}

function isInWorktree(context: Context): boolean {
  const folder = launchingRun(context)?.launched?.folder;
  const worktrees = folder && worktreesFolder(context.paths);
  return Boolean(folder && worktrees && isWithin(folder, worktrees));
}

/** Whether a task is being done in the caller's checkout, whose change is to be told from what others edit there. */
function isBesideTask({ location: { repository }, store }: Context): boolean {
  return repository !== undefined && tasksAtWorkIn(repository.workTree, store.state).length > 0;
}

function noteMomentOf({ caller }: Context): Moment {
  return caller.host?.hook?.edits?.warnsAt ?? "before-tool";
}

function overlapMomentOf({ caller, config }: Context): Moment | undefined {
  return config.reservations.onOverlap === "refuse" ? "before-tool" : caller.host?.hook?.edits?.warnsAt;
}

function othersHaveFiles(context: Context): boolean {
  if (context.store.state.reservations.length === 0) return false;
  return standingReservations(callerViewOf(context)).some((one) => !isOwn(one, context.caller.actor));
}
