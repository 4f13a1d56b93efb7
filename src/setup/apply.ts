import { rmSync } from "node:fs";
import { dirname } from "node:path";
import type { BridgeError } from "../base/errors.ts";
import { diffOf } from "./diff.ts";
import { saveEditedText } from "./edited-text.ts";
import type { Entry } from "./entry.ts";
import { Unusable } from "./formats/editor.ts";
import { stringsIn } from "./formats/tree.ts";
import type { Receipts } from "./receipts.ts";
import { revise } from "./revise.ts";
import { checkWritable, fileError, makeFolder, readText, realPath, writeText } from "./settings-file.ts";

export interface FileChange {
  file: string;
  action: "created" | "changed" | "removed" | "unchanged" | "failed";
  /** In a dry run. */
  diff?: string;
  /** Where the text is now that the user had edited. */
  saved?: string;
  error?: BridgeError;
}

export function changeOf(file: string, before: string | undefined, after: string | undefined): FileChange {
  if (before === after) return { file, action: "unchanged" };
  return { file, action: before === undefined ? "created" : after === undefined ? "removed" : "changed" };
}

/**
 * Leaves `owners` with the `wanted` entries and no others, and keeps `receipts` in step. Each file is written once,
 * however many hosts share it, and one that fails does not stop the rest.
 */
export function applyEntries(
  receipts: Receipts,
  owners: string[],
  wanted: Entry[],
  dryRun = false,
): (FileChange & { owners: string[] })[] {
  const byFile = new Map<string, Entry[]>();
  for (const entry of wanted) {
    const file = realPath(entry.file);
    byFile.set(file, [...(byFile.get(file) ?? []), entry]);
  }
  return [...new Set([...byFile.keys(), ...Object.keys(receipts.files)])].flatMap((file) => {
    const entries = byFile.get(file) ?? [];
    const record = receipts.files[file];
    const present = [...entries.map(({ owner }) => owner), ...(record?.entries.flatMap(({ owners }) => owners) ?? [])];
    const involved = owners.filter((owner) => present.includes(owner));
    if (involved.length === 0) return [];
    try {
      return { ...applyToFile(receipts, file, involved, entries, dryRun), owners: involved };
    } catch (error) {
      return { file, action: "failed", error: fileError(entries[0]?.file ?? file, error), owners: involved };
    }
  });
}

function applyToFile(
  receipts: Receipts,
  file: string,
  owners: string[],
  entries: Entry[],
  dryRun: boolean,
): FileChange {
  const old = receipts.files[file];
  const syntax = old?.syntax ?? entries[0]?.syntax ?? "file";
  if (entries.some((entry) => entry.syntax !== syntax)) {
    throw new Unusable("linked to a file that needs other content", { remedy: "Give it a file of its own" });
  }
  const before = readText(file);
  const { text, record } = revise({ text: before, record: old }, syntax, owners, entries);
  const change = changeOf(file, before, text);
  if (text !== before) {
    checkWritable(file);
    if (dryRun) {
      const ours = stringsIn([...entries, ...(old?.entries ?? [])].map(({ value }) => value));
      change.diff = diffOf(file, before, text, syntax === "block" || syntax === "file" ? undefined : ours);
    } else {
      // A running host rewrites its own files.
      if (readText(file) !== before)
        throw new Unusable("changed meanwhile", { remedy: "Close the program that writes it" });
      receipts.folders.push(...makeFolder(dirname(file)));
      change.saved = old && saveEditedText(file, old, before, text);
      if (text === undefined) rmSync(file);
      else writeText(file, text);
    }
  }
  if (record) receipts.files[file] = record;
  else delete receipts.files[file];
  return change;
}
