import { isOwn, standingReservations } from "../../board/model/reservations.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { editRefusal, isConstitutionHard } from "../../context/enforcement.ts";
import type { Moment } from "../../hosts/common/host.ts";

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
  return [...moments];
}

/** What stands against an edit of these paths. Relative ones start at the caller's folder. */
export async function judgeEdit(context: Context, moment: Moment | "other", paths: string[]): Promise<Verdict> {
  const unread = moment === "before-tool" && (await editRefusal(context));
  if (unread) return { refusal: `agentbridge refused this edit. ${unread}` };

  if (moment !== overlapMomentOf(context) || !othersHaveFiles(context)) return {};
  const lines = (await import("./edit-overlaps.ts")).editOverlaps(paths, context);
  if (lines.length === 0) return {};
  const ask = "`agentbridge message --to NAME --body '…'`";
  if (context.config.reservations.onOverlap === "refuse") {
    const next = `Do other work first, or ask the holder to unreserve it: ${ask}.`;
    return { refusal: ["agentbridge refused this edit.", ...lines, next].join("\n") };
  }
  const next = `Agree with the holder before you change more of it: ${ask}.`;
  return { warning: ["agentbridge: this edit meets a reservation.", ...lines, next].join("\n") };
}

function overlapMomentOf({ caller, config }: Context): Moment | undefined {
  return config.reservations.onOverlap === "refuse" ? "before-tool" : caller.host?.hook?.edits?.warnsAt;
}

function othersHaveFiles(context: Context): boolean {
  if (context.store.state.reservations.length === 0) return false;
  return standingReservations(callerViewOf(context)).some((one) => !isOwn(one, context.caller.actor));
}
