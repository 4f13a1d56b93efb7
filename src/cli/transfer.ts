import { badInput } from "../board/input.ts";
import { exportLines, exportToFile } from "../operations/export.ts";
import { importFrom } from "../operations/import.ts";
import { print } from "../present/print.ts";
import { exportedReply, importedReply } from "../present/transfer.ts";
import type { Call } from "./command.ts";

export function runExport({ args: [file = ""], options, answer }: Call<{ force?: boolean }>): Promise<void> {
  return answer(async (bridge) => {
    if (file !== "-") return exportedReply(await exportToFile(bridge, file, options.force));
    for (const line of (await exportLines(bridge)).lines) if (!(await print(1, line))) break;
    return undefined;
  });
}

export function runImport({ args: [path = ""], options, answer }: Call<{ dryRun?: boolean }>): Promise<void> {
  if (path === "") throw badInput("The path is empty.", "Run `agentbridge import PATH`.");
  return answer(async (bridge) => importedReply(await importFrom(bridge, path, options.dryRun)));
}
