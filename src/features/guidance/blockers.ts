import { BridgeError } from "../../base/errors.ts";
import type { Action } from "../../board/model/lifecycle.ts";
import type { CallerView } from "../../board/model/view.ts";
import { waitingGuidance } from "../../board/posts/post-inbox.ts";
import { fitsInLine, postLine } from "../../board/posts/post-wording.ts";

const BLOCKED: ReadonlySet<Action | "reset"> = new Set(["done", "review", "approve", "changes", "reset"] as const);
const MAX_SHOWN = 5;

/** An agent that has yet to acknowledge a blocker can neither hand in or pass work, nor close the blocker's round. */
export function refuseWhileBlocked(action: Action | "reset", view: CallerView): void {
  const blockers = BLOCKED.has(action) ? waitingGuidance(view).filter(({ priority }) => priority === "blocker") : [];
  if (blockers.length === 0) return;
  const isWhole = blockers.length <= MAX_SHOWN && blockers.every(fitsInLine);
  throw new BridgeError(
    "CONFLICT",
    [
      `${view.actor.name} has a blocker to acknowledge first. Nothing was stored.`,
      ...blockers.slice(0, MAX_SHOWN).map((post) => postLine(post)),
    ].join("\n"),
    `${isWhole ? "Act on it" : "Read all of it with `agentbridge guidance`, act on it"}, run \`agentbridge guidance ack\`, then repeat this.`,
  );
}
