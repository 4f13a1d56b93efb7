// Which state of a task's code is on screen. It stays until the person chooses another, whatever is handed in meanwhile.
import { isOnItsWay } from "../../board/model/landing.ts";
import { isOpen } from "../../board/model/task.ts";
import type { Shape } from "../../results/named.ts";
import type { ChangedFile } from "./lines/patch.ts";
import type { Notebook } from "./notes.ts";

type Task = Shape<"Task">;

export interface Shown {
  /** What a comment or a verdict from this screen names. */
  round: number;
  /** The files as they are now, which are not yet a round's, or are read again by `land`. */
  isLive: boolean;
  since?: number;
}

/** What every part of the screen goes by. */
export interface Sitting extends Shown {
  taskId: string;
  notebook: Notebook;
  canComment: boolean;
  isSplit: boolean;
}

export function latestOf(task: Task): Shown {
  const { round, status, landing } = task;
  const isFixed = status === "review_requested" || status === "completed" || (isOnItsWay(task) && !landing?.hold);
  // A workflow's step has no code of its own, and the rounds of that code are not the step's.
  return { round, isLive: !isFixed || !landing || round === 0 };
}

/** Until its files have been read, their lines may move, and a comment would reach the author with other code. */
export function isAtRest(task: Task): boolean {
  if (isOnItsWay(task)) return task.round === task.landing?.round || Boolean(task.landing?.hold);
  return task.status === "review_requested" || !isOpen(task);
}

/** What is kept of a file that has been viewed. */
export function markOf({ path, version, added, removed }: ChangedFile, { round }: Shown): string {
  return `${path} ${version ?? `${round} +${added} -${removed}`}`;
}

export function patchQueryOf({ round, isLive, since }: Shown) {
  return { round: isLive ? undefined : round, since };
}
