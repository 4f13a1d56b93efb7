import { STATUSES } from "../board/model/task.ts";
import type { BoardData } from "./board-data.ts";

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

export function tallyOf({
  tasks,
  posts,
  agents,
  projects,
}: Pick<BoardData, "tasks" | "posts" | "agents" | "projects">): Tally {
  const records = tasks.map(({ record }) => record);
  const statuses = STATUSES.map((status) => [status, records.filter((task) => task.status === status).length] as const);
  return {
    tasks: tasks.length,
    archived: tasks.filter(({ archived }) => archived).length,
    byStatus: Object.fromEntries(statuses.filter(([, amount]) => amount > 0)),
    threadEntries: records.reduce((sum, { thread = [] }) => sum + thread.length, 0),
    dependencies: records.reduce((sum, { after = [] }) => sum + after.length, 0),
    posts: posts.length,
    agents: agents.length,
    projects: projects.length,
  };
}
