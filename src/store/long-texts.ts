import type { LongText } from "../base/text.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { type BoardStore, textIn } from "./board-store.ts";
import { Chain } from "./journal/chain.ts";
import { type Commit, isOutdated } from "./journal/format.ts";

/** An import was once a single line, however large. */
const MANY_EVENTS = 1000;

/** The longest lines that have been parsed, by their offsets. */
export type LongLines = Map<number, Commit<BoardEvent>>;

/**
 * Hands over many long texts, and parses no line twice however many of them it holds. One that
 * damage has taken is handed over as its start. A caller that asks in parts gives the same `longLines` each time.
 */
export function readTexts<Wanted extends { text: LongText }>(
  { journal, position }: BoardStore,
  wanted: Wanted[],
  take: (wanted: Wanted, whole: string) => void,
  longLines?: LongLines,
): void {
  const byLine = new Map<number, Wanted[]>();
  for (const item of wanted) addTo(byLine, item.text.offset, item);
  const moved = new Map<number, Wanted[]>();
  const takeLine = (offset: number, commit: Commit<BoardEvent> | undefined) => {
    if (commit && commit.events.length > MANY_EVENTS) longLines?.set(offset, commit);
    for (const item of byLine.get(offset) ?? []) {
      if (commit?.seq === item.text.seq && !isOutdated(commit, position))
        take(item, textIn(commit, item.text) ?? item.text.start);
      else addTo(moved, item.text.seq, item);
    }
    byLine.delete(offset);
  };
  for (const [offset, commit] of longLines ?? []) takeLine(offset, commit);
  journal.readAt([...byLine.keys()], takeLine);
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
