// How a replica erases what another has erased. It is told the places, and finds the text in its own copy.
import { dirname } from "node:path";
import { noteFault } from "../../base/faults.ts";
import { holdsWords } from "../../base/words.ts";
import { MAX_NEEDLE_CHARACTERS, MIN_NEEDLE_CHARACTERS, Needle, type Range, type Raw } from "../../secrets/needle.ts";
import { areRanges, type Erasure, FILL } from "../journal/erasing.ts";
import type { Erased } from "../journal/format.ts";
import type { Journal } from "../journal/journal.ts";
import { eraseAround, Tally } from "./files.ts";
import { sortOut } from "./json-strings.ts";
import { finishPlans, overwriteLines, rawLines } from "./lines.ts";

/** Replicas may differ in what comes before this in a line, but not in what follows it. */
const EVENTS = '"events":';
/** One text has only a few spellings, and each costs a pass over every log. */
const MAX_SPELLINGS = 8;

export function forTheTeam(id: string, line: Raw, ranges: Range[]): Erased {
  return { id, ranges: shifted(ranges, -line.indexOf(EVENTS)) };
}

/**
 * Only for a commit that has come from the team's stream, and before it is added to the journal: a replica that has the
 * commit has done this. Whatever it asks for, only words are overwritten.
 */
export function eraseAsTold(journal: Journal<unknown>, told: Erased[]): void {
  finishPlans(journal);
  const wanted = new Map(told.map((place) => [place?.id, place?.ranges]));
  const erasures: Erasure[] = [];
  const texts = new Set<string>();
  for (const { start, bytes, commit } of wanted.size > 0 ? rawLines(journal, 0) : []) {
    const ranges = commit && wanted.get(commit.id);
    if (!commit || !areRanges(ranges, bytes.length)) continue;
    const raw = bytes.toString("latin1");
    const { erasable } = sortOut(raw, shifted(ranges, raw.indexOf(EVENTS)), holdsWords);
    if (erasable.length > 0) erasures.push({ id: commit.id, start, length: bytes.length, ranges: erasable });
    for (const [from, to] of erasable) {
      // The start of the text, cut short, is found along with the whole.
      if (!bytes.toString("utf8", to, to + 3).startsWith("…"))
        texts.add(JSON.parse(`"${bytes.toString("utf8", from, to)}"`));
    }
  }
  // First, because the text cannot be known afterwards.
  const tally = new Tally();
  for (const text of [...texts].filter(isWorthSeeking).slice(0, MAX_SPELLINGS))
    eraseAround(dirname(journal.path), { needle: new Needle(text), tally, cleanFrom: Infinity, hasPatches: false });
  for (const [path, cause] of tally.failures) noteFault(`erasing a text from ${path}`, new Error(cause));
  overwriteLines(journal, erasures);
}

function isWorthSeeking(text: string): boolean {
  const { length } = text.trim();
  return length >= MIN_NEEDLE_CHARACTERS && length <= 2 * MAX_NEEDLE_CHARACTERS && text.replaceAll(FILL, "") !== "";
}

function shifted(ranges: Range[], by: number): Range[] {
  return ranges.map(([start, end]) => [start + by, end + by]);
}
