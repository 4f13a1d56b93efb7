// Erases a text from the saved copies of started workflows, which must stay fit to be resumed.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { holdsWords } from "../base/words.ts";
import type { Needle } from "../secrets/needle.ts";
import type { Paths } from "../settings/paths.ts";
import { eraseFromFile, filesBelow, type Tally } from "../store/erase/files.ts";
import { blank } from "../store/journal/erasing.ts";
import { parseSource } from "./source.ts";
import { copiesFolder, SETTINGS } from "./started.ts";

export function eraseFromCopies(paths: Paths, needle: Needle, tally: Tally): void {
  for (const path of filesBelow(copiesFolder(paths), tally)) {
    tally.attempt(path, () => {
      if (basename(path) === SETTINGS)
        eraseFromFile(path, needle, tally, (fields, value) => fields[0] === "givens" || holdsWords(fields, value));
      else if (wouldBreak(path, needle)) tally.add(path, 0, ["workflow"]);
      else eraseFromFile(path, needle, tally);
    });
  }
}

function wouldBreak(path: string, needle: Needle): boolean {
  const bytes = readFileSync(path);
  const ranges = needle.findIn(bytes.toString("latin1"));
  return ranges.length > 0 && isWorkflow(path, bytes) && !isWorkflow(path, blank(bytes, ranges));
}

function isWorkflow(path: string, bytes: Buffer): boolean {
  try {
    parseSource(path, bytes.toString());
    return true;
  } catch {
    // That is the answer.
    return false;
  }
}
