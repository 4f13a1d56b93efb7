import type { LongText } from "../base/text.ts";
import { type BoardStore, textIn } from "./board-store.ts";
import { Chain } from "./journal/chain.ts";
import { isOutdated } from "./journal/format.ts";

/**
 * Hands over many long texts, and parses no line twice however many of them it holds. One that
 * damage has taken is handed over as its start.
 */
export async function readTexts<Wanted extends { text: LongText }>(
  { journal, position }: BoardStore,
  wanted: Wanted[],
  take: (wanted: Wanted, whole: string) => void,
): Promise<void> {
  const byLine = new Map<number, Wanted[]>();
  for (const item of wanted) addTo(byLine, item.text.offset, item);
  const moved = new Map<number, Wanted[]>();
  journal.readAt(byLine.keys(), (offset, commit) => {
    for (const item of byLine.get(offset) ?? []) {
      if (commit?.seq === item.text.seq && !isOutdated(commit, position))
        take(item, textIn(commit, item.text) ?? item.text.start);
      else addTo(moved, item.text.seq, item);
    }
  });
  if (moved.size === 0) return;

  // Damage earlier in the file has moved these lines, or taken them.
  new Chain().follow(journal, (commit) => {
    for (const item of moved.get(commit.seq) ?? []) take(item, textIn(commit, item.text) ?? item.text.start);
    moved.delete(commit.seq);
  });
  for (const item of [...moved.values()].flat()) take(item, item.text.start);
}

function addTo<Item>(groups: Map<number, Item[]>, key: number, item: Item): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}
