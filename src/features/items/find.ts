import { existsSync } from "node:fs";
import { BridgeError } from "../../base/errors.ts";
import { checkId } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import type { Board } from "../../board/model/board.ts";
import type { Task } from "../../board/model/task.ts";
import { type CallerView, isVisible } from "../../board/model/view.ts";
import type { Context } from "../../context/context.ts";
import { findTask } from "../../store/board-store.ts";
import { hasOrigins, idsByOrigin } from "../../store/origin-shards.ts";

/** The task with this id, on the board or in the archive, as long as it belongs where the caller is. */
export async function requireTask(context: Context, input: string, view: CallerView): Promise<Task> {
  const id = await resolveId(context, input, view);
  const task = await findTask(context.store, id);
  if (!task) throw noSuchTask(id, view.board);
  if (isVisible(task, view)) return task;
  const project = view.board.projects.get(task.project ?? "");
  const hasMoved = project && !project.machine && !existsSync(project.root);
  throw new BridgeError(
    "NOT_FOUND",
    `There is no task ${id} in ${view.project}. It belongs to the project ${task.project}.`,
    hasMoved
      ? `That project's folder is gone. If it was moved here, run \`agentbridge project init ${task.project}\`.`
      : `Repeat the command in that project's folder, or with --project ${task.project}.`,
  );
}

/** The id here for what a user typed: an id of this board, or the one that an imported task had before. */
export async function resolveId({ store }: Context, input: string, view: CallerView): Promise<string> {
  // An old id may happen to have only digits. A number that this board has handed out comes first.
  const isOurs = /^#?\d+$/.test(input.trim()) && Number(input.replace("#", "")) < view.board.nextId;
  const ids = isOurs ? [] : await idsByOrigin(store, input.trim());
  if (ids.length === 0) {
    const mayBeOld = /^[\w.:-]{1,200}$/.test(input) && /\D/.test(input) && hasOrigins(store);
    if (mayBeOld) throw noSuchTask(input);
    return checkId(input);
  }
  if (ids.length === 1) return ids[0] as string;
  const here: string[] = [];
  for (const id of ids) {
    const task = await findTask(store, id);
    if (task && isVisible(task, view)) here.push(id);
  }
  if (here.length <= 1) return here[0] ?? (ids[0] as string);
  throw new BridgeError(
    "AMBIGUOUS",
    `The tasks ${here.join(", ")} all had the id ${quoted(input, 80)} before they were imported.`,
    "Repeat the command with one of those numbers.",
  );
}

export function noSuchTask(id: string, board?: Board): BridgeError {
  return new BridgeError(
    "NOT_FOUND",
    `There is no task ${id}.${otherKind(id, board)}`,
    "Run `agentbridge board` to see the tasks.",
  );
}

/** Tasks and posts take their ids from one counter, so an id that fits neither is easily of the other kind. */
export function otherKind(id: string, board: Board | undefined): string {
  const kind = board?.posts.get(id)?.kind ?? (board?.tasks.has(id) && "task");
  return kind ? ` That id belongs to ${kind} ${id}.` : "";
}
