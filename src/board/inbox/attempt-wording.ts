import { detailText } from "../../base/attempt-detail.ts";
import type { Attempt } from "../model/task.ts";

const OUTCOMES: Record<Attempt["outcome"], string> = {
  dispatching: "was tried",
  os_posted: "was raised",
  plugin_delivered: "printed it",
  viewed: "showed it",
  launch_started: "started",
  retry_wait: "was put off",
  agent_acknowledged: "showed it, which acknowledges it",
  claimed: "claimed it",
  failed: "failed",
};

/** The detail of the attempt that takes a pause's or a budget's hold off an item. */
export const LIFTED = "no pause or budget holds it now";

/** Such as `a launch for codex was put off (codex is paused)`. `length` limits the detail. */
export function attemptText({ to, channel, outcome, detail }: Omit<Attempt, "at">, length: number): string {
  if (detail === LIFTED) return "the pause or budget that held it was changed";
  if (channel === "run") return `a run of ${to} was told in mid-turn`;
  const what = channel === "command" ? `a command of ${to}` : `a ${channel} for ${to}`;
  return `${what} ${OUTCOMES[outcome]}${detail ? ` (${detailText(detail, length)})` : ""}`;
}
