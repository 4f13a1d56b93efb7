// Checkpoints cost their writer tokens, so agents are asked for them only while somebody is there to read them.
import { HOUR, timeOf } from "../../base/time.ts";
import type { BoardEvent } from "../model/events.ts";
import { lastReset } from "../model/rounds.ts";
import type { CallerView } from "../model/view.ts";

/** A chat app looks only when its user prompts it, and should then find the reports of a long job. */
const GONE_AFTER = 2 * HOUR;

export const ADVISOR_IS_THERE =
  "An advisor is reading the agentbridge board. Write `agentbridge checkpoint --summary '…'` at a plan, a finding, a " +
  "commit, a test result, a blocker and the end.";
export const NO_ADVISOR = "No advisor is reading the agentbridge board now, so write no more checkpoints until asked.";

/** Whether somebody else advises in the caller's project, or outside any. */
export function hasAdvisor(view: CallerView): boolean {
  const names = [view.project ?? "", ""].map((project) => view.board.advisors.get(project));
  return names.some((name) => name && name !== view.actor.name && silenceOf(name, view) < GONE_AFTER);
}

/** How long ago a name last advised. Closing the round ends its advice. */
export function silenceOf(name: string, { board, project, now }: CallerView): number {
  const at = board.agents.get(name)?.advisedAt;
  const isOver = !at || at <= (lastReset(board, project)?.at ?? "");
  return isOver ? Number.POSITIVE_INFINITY : Math.abs(now - timeOf(at));
}

/** What the caller's session has yet to hear of an advisor's coming or going, and the record of its having heard. */
export function advisorNews(view: CallerView, isContextNew = false): { text: string; event: BoardEvent } | undefined {
  const { session = "" } = view.actor;
  const isThere = hasAdvisor(view) || undefined;
  if (isThere === (isContextNew ? undefined : view.board.sessions.get(session)?.hasAdvisor)) return undefined;
  return {
    text: isThere ? ADVISOR_IS_THERE : NO_ADVISOR,
    event: { type: "session.advised", session, hasAdvisor: isThere },
  };
}
