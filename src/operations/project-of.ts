import { isRunId } from "../board/run.ts";
import { findTask } from "../store/board-store.ts";
import { findPost } from "../store/post-shelves.ts";
import { findRun } from "../store/run-shelves.ts";
import { type Bridge, inProject } from "./bridge.ts";

/** For a face that shows several projects at once: the caller as if it were in that of a task, a post or a run. */
export async function inProjectOf(bridge: Bridge, id: string): Promise<Bridge> {
  const { store } = bridge;
  const isNumber = /^\d{1,15}$/.test(id);
  const item = isRunId(id)
    ? await findRun(store, id)
    : isNumber
      ? ((await findTask(store, id)) ?? (await findPost(store, id)))
      : undefined;
  return item?.project ? inProject(bridge, item.project) : bridge;
}
