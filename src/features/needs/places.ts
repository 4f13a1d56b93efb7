// Which checkout a need is about.

import { noteFault } from "../../base/faults.ts";
import { lookUp } from "../../base/look-up.ts";
import type { Board } from "../../board/model/board.ts";
import type { Task } from "../../board/model/task.ts";
import { workTreeOf } from "../../board/model/view.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import { branchAt, isRealCheckout } from "../../worktree/head.ts";
import type { Place } from "./need.ts";

/** A task's branch is the one that it was sent from. Where none was recorded, it is the one that is checked out. */
export function placeFinder(board: Board): (project: string | null, task?: Task) => Place {
  const branches = new Map<string, string | null>();
  const branchOf = (folder: string) => {
    if (!branches.has(folder)) branches.set(folder, checkedOutIn(folder));
    return branches.get(folder) ?? null;
  };
  return (project, task) => {
    const folder = (task ? workTreeOf(task, board) : lookUp(board.projects, project)?.root) ?? null;
    return { project, folder, branch: task?.land?.branch ?? (folder && branchOf(folder)) };
  };
}

function checkedOutIn(folder: string): string | null {
  try {
    return (!isFar(folder) && isRealCheckout(folder) && branchAt(folder)) || null;
  } catch (error) {
    // A checkout that cannot be read is no reason to keep the whole list from the person.
    noteFault("reading which branch is checked out", error);
    return null;
  }
}
