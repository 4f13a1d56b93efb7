import { isOwn, standingReservations } from "../board/reservations.ts";
import type { Moment } from "../hosts/host.ts";
import { type Bridge, situationOf } from "./bridge.ts";
import { editRefusal, isConstitutionHard } from "./enforcement.ts";

interface Verdict {
  refusal?: string;
  warning?: string;
}

/** The moments at which this session's edits need a look, even while it has no news. */
export function guardedMoments(bridge: Bridge): Moment[] {
  if (!bridge.caller.host?.hook?.edits) return [];
  const overlapMoment = overlapMomentOf(bridge);
  const moments = new Set<Moment>(isConstitutionHard(bridge) ? ["before-tool"] : []);
  if (overlapMoment && othersHaveFiles(bridge)) moments.add(overlapMoment);
  return [...moments];
}

/** What stands against an edit of these paths. Relative ones start at the caller's folder. */
export async function judgeEdit(bridge: Bridge, moment: Moment | "other", paths: string[]): Promise<Verdict> {
  const unread = moment === "before-tool" && (await editRefusal(bridge));
  if (unread) return { refusal: `agentbridge refused this edit. ${unread}` };

  if (moment !== overlapMomentOf(bridge) || !othersHaveFiles(bridge)) return {};
  const lines = (await import("./edit-overlaps.ts")).editOverlaps(paths, bridge);
  if (lines.length === 0) return {};
  const ask = "`agentbridge message --to NAME --body '…'`";
  if (bridge.config.reservations.onOverlap === "refuse") {
    const next = `Do other work first, or ask the holder to unreserve it: ${ask}.`;
    return { refusal: ["agentbridge refused this edit.", ...lines, next].join("\n") };
  }
  const next = `Agree with the holder before you change more of it: ${ask}.`;
  return { warning: ["agentbridge: this edit meets a reservation.", ...lines, next].join("\n") };
}

function overlapMomentOf({ caller, config }: Bridge): Moment | undefined {
  return config.reservations.onOverlap === "refuse" ? "before-tool" : caller.host?.hook?.edits?.warnsAt;
}

function othersHaveFiles(bridge: Bridge): boolean {
  if (bridge.store.state.reservations.length === 0) return false;
  return standingReservations(situationOf(bridge)).some((one) => !isOwn(one, bridge.caller.actor));
}
