import { BridgeError } from "../../base/errors.ts";
import type { ChangeDetails, TaskChanged } from "../model/events.ts";
import {
  type ImpliedMove,
  impliedStatus,
  isAllowedFrom,
  MOVES,
  type Move,
  statusAfter,
  storedAction,
} from "../model/lifecycle.ts";
import type { Status, Task } from "../model/task.ts";
import { inWords } from "./status-words.ts";

/** The only way to make a `task.changed`. Callers check the status first, so that they can say what to do instead. */
export function moveTask(task: Task, move: Move, details: ChangeDetails = {}): TaskChanged {
  const { id, status } = task;
  if (!isAllowedFrom(move, status)) {
    const message = `Task ${id} is ${inWords(status)}, so it cannot be ${MOVES[move].done}.`;
    throw new BridgeError("CONFLICT", message, `Run \`agentbridge show ${id}\`.`);
  }
  const step = { action: storedAction(move), status: statusAfter(move, task, details.landing) };
  return { type: "task.changed", task: id, ...details, ...step } as TaskChanged;
}

/** The only place where a status is written. What the journal holds has happened, so nothing is refused here. */
export function applyMove(task: Task, move: ImpliedMove | TaskChanged): void {
  (task as { status: Status }).status = typeof move === "string" ? impliedStatus(move) : move.status;
}
