import { badInput } from "../../base/input.ts";
import type { Context } from "../../context/context.ts";
import { print } from "../../system/print.ts";
import type { Terminal } from "../../verbs/verb.ts";
import { exportLines, exportToFile } from "./export.ts";
import { importFrom } from "./import.ts";
import { exportedReply, importedReply } from "./replies.ts";

export function exportBoardTo({ file, force }: { file: string; force?: boolean }, { answer }: Terminal): Promise<void> {
  return answer(async (context) => {
    if (file !== "-") return exportedReply(await exportToFile(context, file, force));
    for (const line of (await exportLines(context)).lines) if (!(await print(1, line))) break;
    return undefined;
  });
}

export async function importBoardFrom(context: Context, { path, dryRun }: { path: string; dryRun?: boolean }) {
  if (path === "") throw badInput("The path is empty.", "Run `agentbridge import PATH`.");
  return importedReply(await importFrom(context, path, dryRun));
}
