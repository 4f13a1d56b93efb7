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
import { fileError, isReadOnly, linkIfReadOnly, makeFolder, readText, realPath, writeText } from "./settings-file.ts";

export interface FileChange {
  file: string;
  action: "created" | "changed" | "removed" | "unchanged" | "failed";
  /** In a dry run, and for a read-only file that has entries of ours already. */
  diff?: string;
  /** For a read-only file: what it should hold of ours, in its own format. */
  entries?: string;
  /** Where the text is now that the user had edited. */
  saved?: string;
  error?: BridgeError;
}

export function changeOf(file: string, before: string | undefined, after: string | undefined): FileChange {
  if (before === after) return { file, action: "unchanged" };
  return { file, action: before === undefined ? "created" : after === undefined ? "removed" : "changed" };
}

/** The person has to make the change, as where a tool such as Nix makes the file. `name` is their way to it. */
export function readOnlyChange(name: string, shown: Pick<FileChange, "diff" | "entries">): FileChange {
  const remedy = "Make the change that is shown wherever the file comes from, or make it writable";
  return { file: name, action: "failed", ...shown, error: fileError(name, new Unusable("read-only", { remedy })) };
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
    const ours = stringsIn([...entries, ...(old?.entries ?? [])].map(({ value }) => value));
    const diffAs = (name: string) =>
      diffOf(name, before, text, syntax === "block" || syntax === "file" ? undefined : ours);
    if (isReadOnly(file)) {
      const name = entries[0]?.file ?? old?.link ?? file;
      return readOnlyChange(name, { diff: old && diffAs(name), entries: revise({}, syntax, owners, entries).text });
    }
    if (dryRun) change.diff = diffAs(file);
    else {
      // A running host rewrites its own files.
      if (readText(file) !== before)
        throw new Unusable("changed meanwhile", { remedy: "Close the program that writes it" });
      receipts.folders.push(...makeFolder(dirname(file)));
      change.saved = old && saveEditedText(file, old, before, text);
      if (text === undefined) rmSync(file);
      else writeText(file, text);
    }
  }
  if (record) receipts.files[file] = { ...record, link: linkIfReadOnly(entries[0]?.file ?? old?.link ?? file, file) };
  else delete receipts.files[file];
  return change;
}
