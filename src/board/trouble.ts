import { detailText } from "./attempt-detail.ts";
import { deadEndOf, endingOf } from "./dependencies.ts";
import { isStuck, oversightOf } from "./oversight.ts";
import type { World } from "./situation.ts";
import { callsToAct, type Task } from "./task.ts";
import { duration } from "./time.ts";
import { standstill } from "./wording.ts";

/** Why a task will not move unless somebody steps in, if that is so. */
export function troubleOf(task: Task, world: World): string | undefined {
  const oversight = oversightOf(task, world);
  if (!oversight || oversight.cause === "persons_turn" || !isStuck(task, oversight, world)) return undefined;
  const { who, cause, since } = oversight;
  const deadEnd = deadEndOf(task);
  if (cause === "dead_end" && deadEnd) return `It waits for task ${deadEnd.taskId}, which ${endingOf(deadEnd)}.`;
  if (cause !== "undelivered") return `${standstill(task, { cause, who }).replace(/^(its?|the) /, capitalised)}.`;

  const call = task.notices.findLast(({ kind }) => callsToAct(kind));
  const what = call?.kind === "answer" ? "The answer" : call?.kind === "changes" ? "The request for changes" : "It";
  if (call?.hold && call.hold.reason !== "backoff")
    return `${what} has not reached ${who}: ${detailText(call.hold.detail)}.`;
  if (call?.alerted) return `${what} has not reached ${who}, whose session has been busy for ten minutes.`;
  return `${what} has not reached ${who} in ${duration(world.now - since)}.`;
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
