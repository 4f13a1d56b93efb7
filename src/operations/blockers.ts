import { BridgeError } from "../board/errors.ts";
import type { Action } from "../board/lifecycle.ts";
import { waitingGuidance } from "../board/post-inbox.ts";
import { fitsInLine, postLine } from "../board/post-wording.ts";
import type { Situation } from "../board/situation.ts";

const BLOCKED: ReadonlySet<Action | "reset"> = new Set(["done", "review", "approve", "changes", "reset"] as const);
const MAX_SHOWN = 5;

/** An agent that has yet to acknowledge a blocker can neither hand in or pass work, nor close the blocker's round. */
export function refuseWhileBlocked(action: Action | "reset", situation: Situation): void {
  const blockers = BLOCKED.has(action)
    ? waitingGuidance(situation).filter(({ priority }) => priority === "blocker")
    : [];
  if (blockers.length === 0) return;
  const isWhole = blockers.length <= MAX_SHOWN && blockers.every(fitsInLine);
  throw new BridgeError(
    "CONFLICT",
    [
      `${situation.actor.name} has a blocker to acknowledge first. Nothing was stored.`,
      ...blockers.slice(0, MAX_SHOWN).map((post) => postLine(post)),
    ].join("\n"),
    `${isWhole ? "Act on it" : "Read all of it with `agentbridge guidance`, act on it"}, run \`agentbridge guidance ack\`, then repeat this.`,
  );
}
