import { isAbsolute } from "node:path";
import type { Run } from "../../board/model/run.ts";
import { pathsIn } from "../../hosts/common/edits.ts";
import { fromRoot, isWithin } from "../../settings/paths.ts";
import type { BoardStore } from "../../store/board-store.ts";
import { followRun } from "./follow.ts";

/** By name, as every host has tools of its own. */
const EDITING_TOOL = /write|edit|patch|replace|create|delete|move/i;
const MAX_FILES = 5000;

/**
 * The files that a run's tools are known to have changed, so not those of a call that failed or never came back. What a
 * shell wrote shows only from a worktree or a `done`.
 */
export async function filesTouched({ store }: { store: BoardStore }, run: Run): Promise<string[]> {
  const open = new Map<string | undefined, string[]>();
  const written = new Set<string>();
  for await (const event of followRun({ store }, run.id, Promise.resolve())) {
    // A fallback or a repair may use the ids of the launch before it again.
    if (event.type === "start") open.clear();
    if (event.type !== "tool" && event.type !== "tool_result") continue;
    if (event.type === "tool_result" && !event.isError) for (const path of open.get(event.id) ?? []) written.add(path);
    open.delete(event.id);
    const isEdit = event.type === "tool" && EDITING_TOOL.test(event.name) && !/^mcp/.test(event.name);
    if (isEdit && open.size + written.size < MAX_FILES) open.set(event.id, pathsIn(event.input));
  }
  const folder = run.launched?.folder ?? run.workTree;
  const edited = [...written].map((path) =>
    isAbsolute(path) && isWithin(path, folder) ? fromRoot(path, folder) : path,
  );
  const { namedFiles = [], end } = run;
  return [...new Set([...edited, ...namedFiles, ...(end?.worktree?.files ?? [])])].sort().slice(0, MAX_FILES);
}
