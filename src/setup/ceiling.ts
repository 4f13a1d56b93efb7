import type { Level } from "../board/model/task.ts";
import type { Paths } from "../settings/paths.ts";
import { changeOf, type FileChange, readOnlyChange } from "./apply.ts";
import { diffOf } from "./diff.ts";
import { documentOf } from "./revise.ts";
import { BOM, fileError, isReadOnly, readOwnText, realPath, writeText } from "./settings-file.ts";

/** The answer is the user's own setting, so it gets no receipt and outlasts an uninstall. */
export function storeCeiling(ceiling: Level, { config }: Paths, dryRun = false): FileChange {
  const file = realPath(config);
  try {
    const before = readOwnText(file);
    const document = documentOf("json", before);
    if (document.get(["ceiling"]) !== ceiling) document.set(["ceiling"], ceiling);
    const after = (before?.startsWith(BOM) ? BOM : "") + document.text;
    const change = changeOf(file, before, after);
    if (after === before) return change;
    if (isReadOnly(file)) return readOnlyChange(config, { entries: JSON.stringify({ ceiling }, null, 2) });
    if (dryRun)
      return { ...change, diff: diffOf(file, before, after, [String(documentOf("json", before).get(["ceiling"]))]) };
    writeText(file, after);
    return change;
  } catch (error) {
    return { file, action: "failed", error: fileError(config, error) };
  }
}
