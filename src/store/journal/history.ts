import { Chain, type Damage } from "./chain.ts";
import { type Commit, isOutdated, type Position } from "./format.ts";
import type { Journal } from "./journal.ts";

const FIRST_WINDOW_BYTES = 16 * 1024;

/**
 * The commits up to `head`, newest first, for as long as the caller keeps asking. It walks the `prev` links backwards
 * through growing windows, so that recent history costs the same however long the journal is.
 */
export async function* newestFirst<Event>(
  journal: Journal<Event>,
  head: Position,
  onDamage: (damage: Damage) => void,
): AsyncGenerator<Commit<Event>> {
  let wanted = head.id;
  let below = head.seq + 1;
  let end = head.offset;
  for (let bytes = FIRST_WINDOW_BYTES; wanted !== null; bytes *= 2) {
    const from = Math.max(0, end - bytes);
    const window = new Map<string, { commit: Commit<Event>; start: number }>();
    for (const lines of journal.read(from)) {
      for (const { commit, start } of lines)
        if (commit && !isOutdated(commit, head)) window.set(commit.id, { commit, start });
      if ((lines.at(-1)?.end ?? end) >= end) break;
    }
    for (let line = window.get(wanted); line && line.commit.seq < below; line = window.get(wanted ?? "")) {
      yield line.commit;
      wanted = line.commit.prev;
      below = line.commit.seq;
      end = line.start;
    }
    if (from === 0) break;
  }
  if (wanted === null) return;

  // A link is broken, and only reading from the start can say what counts before it.
  const earlier: Commit<Event>[] = [];
  const chain = new Chain();
  chain.follow(journal, (commit) => commit.seq < below && earlier.push(commit));
  if (chain.damage) onDamage(chain.damage);
  yield* earlier.reverse();
}

/** The commit with this `seq`, whose line once started at `offset`. */
export async function commitAt<Event>(
  journal: Journal<Event>,
  head: Position,
  { seq, offset }: { seq: number; offset: number },
): Promise<Commit<Event> | undefined> {
  let found: Commit<Event> | undefined;
  const take = (commit: Commit<Event> | undefined) => {
    if (commit?.seq === seq && !isOutdated(commit, head)) found = commit;
  };
  journal.readAt([offset], (_, commit) => take(commit));
  // Damage earlier in the file has moved the line, or taken it.
  if (!found) new Chain().follow(journal, take);
  return found;
}
