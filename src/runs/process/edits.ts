import { isAbsolute } from "node:path";
import { type Run, tasksOfRun } from "../../board/model/run.ts";
import { pathsIn } from "../../hosts/common/edits.ts";
import { fromRoot, isWithin } from "../../settings/paths.ts";
import { type BoardStore, findTask } from "../../store/board-store.ts";
import { followRun } from "./follow.ts";

/** By name, as every host has tools of its own. */
const EDITING_TOOL = /write|edit|patch|replace|create|delete|move/i;
const MAX_FILES = 5000;

/** The files that a run's tools are known to have changed. What a shell wrote shows only from a worktree or a `done`. */
export async function filesTouched({ store }: { store: BoardStore }, run: Run): Promise<string[]> {
  const calls = new Map<unknown, string[]>();
  for await (const event of followRun({ store }, run.id, Promise.resolve())) {
    if (event.type === "tool_result" && event.isError) calls.delete(event.id);
    const isEdit = event.type === "tool" && EDITING_TOOL.test(event.name) && !/^mcp/.test(event.name);
    if (isEdit && calls.size < MAX_FILES) calls.set(event.id ?? event, pathsIn(event.input));
  }
  const folder = run.launched?.folder ?? run.workTree;
  const edited = [...calls.values()]
    .flat()
    .map((path) => (isAbsolute(path) && isWithin(path, folder) ? fromRoot(path, folder) : path));
  const named: string[] = [];
  for (const id of tasksOfRun(run)) named.push(...((await findTask(store, id))?.changedFiles ?? []));
  return [...new Set([...edited, ...named, ...(run.end?.worktree?.files ?? [])])].sort().slice(0, MAX_FILES);
}
