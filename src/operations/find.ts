import { existsSync } from "node:fs";
import { BridgeError } from "../board/errors.ts";
import { checkId } from "../board/input.ts";
import { isVisible, type Situation } from "../board/situation.ts";
import type { Task } from "../board/task.ts";
import { findTask } from "../store/board-store.ts";
import type { Bridge } from "./bridge.ts";

/** The task with this id, on the board or in the archive, as long as it belongs where the caller is. */
export async function requireTask(bridge: Bridge, input: string, situation: Situation): Promise<Task> {
  const id = checkId(input);
  const task = await findTask(bridge.store, id);
  if (!task) throw noSuchTask(id);
  if (isVisible(task, situation)) return task;
  const hasMoved = !existsSync(situation.board.projects.get(task.project ?? "")?.root ?? ".");
  throw new BridgeError(
    "NOT_FOUND",
    `There is no task ${id} in ${situation.project}. It belongs to the project ${task.project}.`,
    hasMoved
      ? `That project's folder is gone. If it was moved here, run \`agentbridge project init ${task.project}\`.`
      : `Repeat the command in that project's folder, or with --project ${task.project}.`,
  );
}

export function noSuchTask(id: string): BridgeError {
  return new BridgeError("NOT_FOUND", `There is no task ${id}.`, "Run `agentbridge board` to see the tasks.");
}
