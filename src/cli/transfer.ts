import { badInput } from "../base/input.ts";
import { exportLines, exportToFile } from "../features/transfer/export.ts";
import { importFrom } from "../features/transfer/import.ts";
import { exportedReply, importedReply } from "../features/transfer/replies.ts";
import { print } from "../system/print.ts";
import type { Call } from "./command.ts";

export function runExport({ args: [file = ""], options, answer }: Call<{ force?: boolean }>): Promise<void> {
  return answer(async (context) => {
    if (file !== "-") return exportedReply(await exportToFile(context, file, options.force));
    for (const line of (await exportLines(context)).lines) if (!(await print(1, line))) break;
    return undefined;
  });
}

export function runImport({ args: [path = ""], options, answer }: Call<{ dryRun?: boolean }>): Promise<void> {
  if (path === "") throw badInput("The path is empty.", "Run `agentbridge import PATH`.");
  return answer(async (context) => importedReply(await importFrom(context, path, options.dryRun)));
}
