import { lookUp } from "../../base/look-up.ts";
import { keepText } from "../../base/text.ts";
import type { Board } from "../model/board.ts";
import type { EventContext, TaskEdited } from "../model/events.ts";
import { optionsIn } from "../model/run-options.ts";
import { handsOverWork } from "../model/task.ts";

/** The kind of the entry in which a thread keeps a body that has been replaced. */
export const FORMER_BODY = "former_body";

export function editTask(
  board: Board,
  event: TaskEdited,
  { actor, at, seq, offset, event: index }: EventContext,
): void {
  const task = board.tasks.get(event.task);
  if (!task) return;
  const { subject = task.subject, priority = task.priority, origin = task.origin, body, files, options } = event;
  Object.assign(task, { subject, priority, origin });
  if (files) task.files = files.length > 0 ? files : undefined;
  if (options) task.options = optionsIn(options);
  if (body !== undefined) {
    task.thread = [...(task.thread ?? []), { kind: FORMER_BODY, by: actor.name, at, body: task.body }];
    task.body = keepText(body, { seq, offset, event: index });
  }
  // A run that rewrites a task has handed out work, and is held to the same limits as if it had sent one.
  const run = lookUp(board.runs, actor.session);
  if (!run) return;
  task.depth = Math.max(task.depth ?? 0, run.depth);
  const call = task.held ?? task.notices.find(({ kind }) => handsOverWork(kind));
  if (call) call.chain = run.chain;
}
