// Which checkout a need is about.

import { lookUp } from "../../base/look-up.ts";
import type { Board } from "../../board/model/board.ts";
import type { Task } from "../../board/model/task.ts";
import { workTreeOf } from "../../board/model/view.ts";
import type { Place } from "./need.ts";

/** The branch is the one that a task or its workflow was sent from. That of today says nothing of anything else. */
export function placeFinder(board: Board): (project: string | null, task?: Task) => Place {
  return (project, task) => {
    const folder = (task ? workTreeOf(task, board) : lookUp(board.projects, project)?.root) ?? null;
    const terms = task?.land ?? (task?.step && board.tasks.get(task.step.workflow)?.land);
    return { project, folder, branch: terms?.branch ?? null };
  };
}
