import { badInput } from "../../base/input.ts";
import type { Context } from "../../context/context.ts";
import { print } from "../../system/print.ts";
import { readSource } from "../../transfer/read.ts";
import type { Terminal } from "../../verbs/verb.ts";
import { type ImportRequest, importBacklog } from "../backlog/import.ts";
import { backlogReply } from "../backlog/import-reply.ts";
import { exportLines, exportToFile } from "./export.ts";
import { importBoard } from "./import.ts";
import { exportedReply, importedReply } from "./replies.ts";

export function exportBoardTo({ file, force }: { file: string; force?: boolean }, { answer }: Terminal): Promise<void> {
  return answer(async (context) => {
    if (file !== "-") return exportedReply(await exportToFile(context, file, force));
    for (const line of (await exportLines(context)).lines) if (!(await print(1, line))) break;
    return undefined;
  });
}

export async function importFrom(context: Context, request: ImportRequest) {
  const { path, dryRun, ...options } = request;
  if (path === "") throw badInput("The path is empty.", "Run `agentbridge import PATH`.");
  // Reading may take long enough for all of a large board.json to be brought into memory.
  await context.store.unload();
  const source = await readSource(path);
  if ("entries" in source) return backlogReply(await importBacklog(context, source, request));
  // An empty list may as well be one of issues.
  if (Object.keys(options).length > 0 && source.tasks.length + source.posts.length > 0) {
    throw badInput(
      "The tasks of another board keep their own assignees, order and options. Nothing was stored.",
      "Repeat it with no option but --dry-run.",
    );
  }
  return importedReply(await importBoard(context, source, dryRun));
}
