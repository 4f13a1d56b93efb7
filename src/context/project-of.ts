import { isRunId } from "../board/model/run.ts";
import { findTask } from "../store/board-store.ts";
import { findPost } from "../store/post-shards.ts";
import { findRun } from "../store/run-shards.ts";
import { type Context, inProject } from "./context.ts";

/** For a face that shows several projects at once: the caller as if it were in that of a task, a post or a run. */
export async function inProjectOf(context: Context, id: string): Promise<Context> {
  const { store } = context;
  const isNumber = /^\d{1,15}$/.test(id);
  const item = isRunId(id)
    ? await findRun(store, id)
    : isNumber
      ? ((await findTask(store, id)) ?? (await findPost(store, id)))
      : undefined;
  return item?.project ? inProject(context, item.project) : context;
}
