import { detailText } from "../../base/attempt-detail.ts";
import { duration } from "../../base/time.ts";
import { deadEndOf, endingOf } from "../inbox/dependencies.ts";
import { standstill } from "../inbox/wording.ts";
import { callsToAct, endsByItself, isPersonsLimit, type Task } from "../model/task.ts";
import type { BoardView } from "../model/view.ts";
import { isStuck, oversightOf } from "./oversight.ts";

/** Why a task will not move unless somebody steps in, if that is so. */
export function troubleOf(task: Task, view: BoardView): string | undefined {
  const oversight = oversightOf(task, view);
  if (!oversight || oversight.cause === "persons_turn" || !isStuck(task, oversight, view)) return undefined;
  const { who, cause, since } = oversight;
  const deadEnd = deadEndOf(task);
  if (cause === "dead_end" && deadEnd) return `It waits for task ${deadEnd.taskId}, which ${endingOf(deadEnd)}.`;
  if (cause !== "undelivered") return `${standstill(task, { cause, who }).replace(/^(its?|the) /, capitalised)}.`;

  const call = task.notices.findLast(({ kind }) => callsToAct(kind));
  const what = call?.kind === "answer" ? "The answer" : call?.kind === "changes" ? "The request for changes" : "It";
  // It may have been stopped in the middle of its work.
  if (call?.hold && (isPersonsLimit(call.hold) || endsByItself(call.hold)))
    return `It waits, as ${detailText(call.hold.detail)}.`;
  if (call?.hold && call.hold.reason !== "backoff")
    return `${what} has not reached ${who}: ${detailText(call.hold.detail)}.`;
  if (call?.alerted) return `${what} has not reached ${who}, whose session has been busy for ten minutes.`;
  return `${what} has not reached ${who} in ${duration(view.now - since)}.`;
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
