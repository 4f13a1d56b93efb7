import { STATUSES } from "../board/model/task.ts";
import type { TaskItem } from "./board-data.ts";

export interface Tally {
  tasks: number;
  archived: number;
  /** Only those that occur, in the order of the lifecycle. */
  byStatus: Record<string, number>;
  threadEntries: number;
  dependencies: number;
  posts: number;
  agents: number;
  projects: number;
}

export type Counted = Pick<TaskItem, "status" | "archived" | "threadEntries">;

export function tallyOf(
  tasks: Counted[],
  others: Pick<Tally, "dependencies" | "posts" | "agents" | "projects">,
): Tally {
  const statuses = STATUSES.map((status) => [status, tasks.filter((task) => task.status === status).length] as const);
  return {
    tasks: tasks.length,
    archived: tasks.filter(({ archived }) => archived).length,
    byStatus: Object.fromEntries(statuses.filter(([, amount]) => amount > 0)),
    threadEntries: tasks.reduce((sum, { threadEntries }) => sum + threadEntries, 0),
    ...others,
  };
}
