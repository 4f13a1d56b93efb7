// The steps of `redact` on one board. See docs/storage.md for why each is there.
import { fdatasyncSync } from "node:fs";
import { holdsWords } from "../base/words.ts";
import type { Actor } from "../board/model/task.ts";
import type { Needle } from "../secrets/needle.ts";
import { withPlainFile } from "../system/files.ts";
import { eraseAround, type Tally } from "./erase/files.ts";
import { sortOut } from "./erase/json-strings.ts";
import { fill, finishPlans, overwriteLines, READ_WRITE, rawLines } from "./erase/lines.ts";
import { forTheTeam } from "./erase/team.ts";
import type { Erasure } from "./journal/erasing.ts";
import type { Erased } from "./journal/format.ts";
import type { Journal } from "./journal/journal.ts";
import type { Store } from "./store.ts";

export async function eraseFromBoard<State, Event>(
  store: Store<State, Event>,
  needle: Needle,
  { actor, tally }: { actor: Actor; tally: Tally },
): Promise<void> {
  finishPlans(store.journal);
  // The board will be rebuilt from the journal, which must therefore have all that only the other files still know.
  await store.verify();
  if (store.position.seq > 0 || store.isShared) await eraseAndMark(store, needle, actor, tally);
  // What is left does not count: lines that are torn, or have lost to the mark.
  overwriteLines(store.journal, search(store.journal, needle, 0, tally).erasures);
  eraseAround(store.folder, { needle, tally, cleanFrom: store.position.erasedAt ?? 0, hasPatches: true });
}

async function eraseAndMark<State, Event>(store: Store<State, Event>, needle: Needle, actor: Actor, tally: Tally) {
  const erased: Erased[] = [];
  let from = 0;
  const goOn = () => {
    const { erasures, places, end } = search(store.journal, needle, from, tally);
    from = end;
    // A replica keeps the text until the team has the mark. Killed before that, it could not find the places again.
    if (store.isShared) for (const place of places) erased.push(place);
    else overwriteLines(store.journal, erasures);
  };
  // The long search comes first, so that other writers seldom get in between the short one and the mark.
  goOn();
  await store.commit(() => {
    goOn();
    return { actor, events: [], erased };
  });
}

/** Finds the text in the lines that can be read. The others have no checksum to keep right, and are erased at once. */
function search(journal: Journal<unknown>, needle: Needle, from: number, tally: Tally) {
  const found = { erasures: [] as Erasure[], places: [] as Erased[], end: from };
  for (const { start, bytes, commit } of rawLines(journal, from)) {
    found.end = start + bytes.length + 1;
    const raw = bytes.toString("latin1");
    const ranges = needle.findIn(raw);
    if (ranges.length === 0) continue;
    const { erasable, kept } = commit ? sortOut(raw, ranges, holdsWords) : { erasable: ranges, kept: [] };
    tally.add(journal.path, erasable.length, kept);
    if (!commit) {
      withPlainFile(journal.path, READ_WRITE, (fd) => {
        fill(fd, start, ranges);
        fdatasyncSync(fd);
      });
    } else if (erasable.length > 0) {
      found.erasures.push({ id: commit.id, start, length: bytes.length, ranges: erasable });
      found.places.push(forTheTeam(commit.id, raw, erasable));
    }
  }
  return found;
}
