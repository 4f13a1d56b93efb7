// A failed check or a conflict goes back to the task's author a few times, and then to the person.
import { outputText } from "../board/landing/wording.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { type LandingNote, MAX_RETURNS } from "../board/model/landing.ts";
import type { Task } from "../board/model/task.ts";
import { moveTask } from "../board/tasks/move.ts";
import { isFar } from "../board/team/elsewhere.ts";

/** A workflow has no one author. */
export function mayGoBack(task: Task, isConflict: boolean): boolean {
  return !task.workflow && task.to !== null && !hasUsedReturns(task, isConflict);
}

function hasUsedReturns({ landing }: Task, isConflict: boolean): boolean {
  return ((isConflict ? landing?.conflicts : landing?.failures) ?? 0) >= MAX_RETURNS;
}

/** `problem` says what is wrong, and `output` is the check's. A note with `mending` makes it a conflict. */
export function sendBack(task: Task, problem: string, note?: LandingNote, output = ""): BoardEvent[] {
  const { id, runWorktree, workflow } = task;
  const isConflict = note?.mending !== undefined;
  const said = outputText(output);
  const where = runWorktree && !isFar(runWorktree) ? ` in ${runWorktree}` : "";
  if (mayGoBack(task, isConflict)) {
    const request = isConflict
      ? `Resolve it${where}: keep what both sides meant, remove the markers and any file that ends in ~task, and hand it in again.`
      : `Mend that${where} without weakening a test, and hand it in again.`;
    return [moveTask(task, "return", { body: `${problem} ${request}${said}`, wake: true, landing: note })];
  }
  const ways = [
    `${isConflict ? "Resolve" : "Mend"} it${where} and run \`agentbridge land ${id}\``,
    workflow ? [] : `give it back with \`agentbridge reopen ${id} '…'\``,
    isConflict ? [] : `land it unchecked with \`agentbridge land ${id} --force\``,
    "or cancel it",
  ];
  const tried = hasUsedReturns(task, isConflict) ? ` It has been back to its author ${MAX_RETURNS} times.` : "";
  const body = `${problem}${tried} ${ways.flat().join(", ")}.${said}`;
  return [{ type: "landing.held", task: id, reason: isConflict ? "conflict" : "check", body }];
}
