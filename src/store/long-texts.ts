import type { BoardEvent } from "../board/events.ts";
import type { LongText } from "../board/text.ts";
import type { BoardStore } from "./board-store.ts";
import { Chain } from "./chain.ts";
import type { Commit } from "./format.ts";

const SMALL_READ = 4 * 1024;
const LARGE_READ = 256 * 1024;
/** With this many texts within one large read, parsing all its lines is quicker than fetching each. */
const DENSE = 24;

/**
 * Hands over many long texts, in the journal's order, and parses no line twice however many of them it holds. One that
 * damage has taken is handed over as its start.
 */
export async function readTexts<Wanted extends { text: LongText }>(
  { journal }: BoardStore,
  wanted: Wanted[],
  take: (wanted: Wanted, whole: string) => void,
): Promise<void> {
  const queue = wanted.toSorted((a, b) => a.text.offset - b.text.offset);
  const moved = new Map<number, Wanted[]>();
  let lines = new Map<number, Commit<BoardEvent> | undefined>();
  for (const [index, item] of queue.entries()) {
    const { seq, offset } = item.text;
    if (!lines.has(offset)) {
      const isDense = (queue[index + DENSE]?.text.offset ?? Number.POSITIVE_INFINITY) - offset < LARGE_READ;
      for await (const batch of journal.read(offset, isDense ? LARGE_READ : SMALL_READ)) {
        lines = new Map(batch.map(({ start, commit }) => [start, commit]));
        break;
      }
    }
    const commit = lines.get(offset);
    if (commit?.seq === seq) take(item, textIn(commit, item.text) ?? item.text.start);
    else if (!moved.get(seq)?.push(item)) moved.set(seq, [item]);
  }
  if (moved.size === 0) return;

  // Damage earlier in the file has moved these lines, or taken them.
  await new Chain().follow(journal, (commit) => {
    for (const item of moved.get(commit.seq) ?? []) take(item, textIn(commit, item.text) ?? item.text.start);
    moved.delete(commit.seq);
  });
  for (const item of [...moved.values()].flat()) take(item, item.text.start);
}

function textIn({ events }: Commit<BoardEvent>, { event, path }: LongText): string | undefined {
  let inner: unknown = events[event];
  for (const key of Array.isArray(path) ? path : ["body"])
    inner = (inner as Record<string, unknown> | undefined)?.[key];
  return typeof inner === "string" ? inner : undefined;
}
