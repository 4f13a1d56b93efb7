import { shorten } from "../../base/text.ts";
import { tasksOfRun } from "../../board/model/run.ts";
import { nameOf } from "../../board/tasks/milestones.ts";
import { type BoardStore, findTask } from "../../store/board-store.ts";
import { findRun } from "../../store/run-shards.ts";
import type { Call } from "./backlog.ts";

const MAX_TEXT_CHARACTERS = 4000;

/** What a hook reads on stdin. Undefined if the board does not have the item, as after a line written by hand. */
export async function payloadOf({ id, at, by, milestone }: Call, store: BoardStore) {
  const head = { id, event: nameOf(milestone), at, by };
  const { status } = milestone;
  const run = milestone.run === undefined ? undefined : await findRun(store, milestone.run);
  if (milestone.of === "run") {
    if (!run) return undefined;
    const failure = status === "running" ? undefined : run.end?.error;
    const error = failure ? { code: failure.code, message: failure.message } : null;
    const { agent, project } = run;
    return {
      ...head,
      task: null,
      run: { id: run.id, status, agent, project: project || null, taskIds: tasksOfRun(run), error },
    };
  }
  const task = await findTask(store, milestone.task ?? run?.job?.task ?? "");
  if (!task) return undefined;
  const { subject, from, project } = task;
  const text = shorten(milestone.text ?? "", MAX_TEXT_CHARACTERS);
  return {
    ...head,
    task: { id: task.id, status, subject, from, to: milestone.to ?? task.to, project, text },
    run: null,
  };
}
