import type { Text } from "../../base/text.ts";
import type { Action } from "../../board/model/lifecycle.ts";
import type { Post } from "../../board/model/post.ts";
import type { Hold, Task } from "../../board/model/task.ts";
import type { NEED_CURES, NEED_KINDS } from "../../results/needs.ts";
import type { OpenRequest } from "../../runs/requests/files.ts";

/** One cause that somebody has to act on. */
export interface Need {
  kind: (typeof NEED_KINDS)[number];
  /** A post for a blocker or a message, and for most a task. */
  item: Task | Post | OpenWindow;
  /** The same for as long as it stands, whatever comments come, and another for the next question, round or request. */
  cause: string;
  /** More tasks that are held up by the same cause. Each of the actions is then for all of them. */
  others: Task[];
  /** The item itself, or the task that a blocker is about. */
  task?: Task;
  place: Place;
  text: Text;
  by: string;
  at: string;
  waitingFor: string | null;
  /** False where an agent is asked, and the person may step in. */
  isYours: boolean;
  /** What settles it, the cure first: steps of its task, and those that `NEED_CURES` explains. */
  actions: (Action | (typeof NEED_CURES)[number])[];
  /** What a permission is asked for, if its run is on this machine. */
  request?: OpenRequest;
  /** The failed or canceled task that it waits for. */
  deadEnd?: string;
  /** The limit that it waits for, when that ends by itself, and for a pause the name to resume, which may be `all`. */
  limit?: { reason: Hold["reason"]; until?: number; paused?: string };
}

/** All null where its tasks are in several projects. */
export interface Place {
  project: string | null;
  branch: string | null;
  folder: string | null;
}

/** Stands where a need has a task. Its id is its session's. */
export type OpenWindow = Pick<Task, "id" | "subject" | "project" | "priority"> & { isWindow: true };

/** A need of one item. Those with equal kinds and causes become one. */
export interface Found extends Omit<Need, "cause" | "others" | "place"> {
  cause: unknown[];
}
