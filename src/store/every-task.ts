import type { Task } from "../board/model/task.ts";
import type { BoardStore } from "./board-store.ts";

/** Hands over each task of the board and the archive once, in no order, and keeps none in memory that was not there. */
export async function everyTask(store: BoardStore, visit: (task: Task, isArchived: boolean) => void): Promise<void> {
  const { tasks } = store.state;
  const onBoard = new Set<number>();
  const take = (list: Task[]) => {
    for (const task of list) {
      if (onBoard.has(Number(task.id))) continue;
      onBoard.add(Number(task.id));
      visit(task, false);
    }
  };
  take(tasks.loaded());
  try {
    for (const { pages } of tasks.stored.open) for (const page of pages) take(page.read());
    for (const section of tasks.stored.closed) for (const page of section.pages()) take(page.read());
  } catch (error) {
    if (!Object(error).recall) throw error;
    // Reading all takes a spoilt page from the journal.
    take(tasks.values());
  }
  for (const shard of store.shards.filter((name) => name.startsWith("tasks-"))) {
    for (const [id, task] of await store.shard(shard)) if (!onBoard.has(Number(id))) visit(task as Task, true);
  }
}
