import { BEGINNING, type Commit, FORMAT, isOutdated, type Position, refuseNewerFormat } from "./format.ts";
import type { Journal, Line } from "./journal.ts";
import { itemsIn, naming } from "./remains.ts";

export interface Damage {
  /** A sentence for the user. */
  description: string;
  /** How many commits the state has had to do without. */
  lost: number;
}

/** Follows the chain of commits through the journal's lines. The first whole line with the next `seq` wins. */
export class Chain {
  position: Position;
  /** How far the file has been read, which is past `position` if lines that do not count follow it. */
  scanned: number;
  damage: Damage | undefined;
  /** The highest that any commit or file has stated. */
  mark = 0;
  /** The last recovery that it has passed. Damage before that no longer counts. */
  recoveredAt: number | undefined;
  /** What the unreadable lines after `position` name. */
  #inDoubt: string[] = [];

  constructor(position: Position = BEGINNING) {
    this.position = position;
    this.scanned = position.offset;
  }

  /** Reads on to the end of the journal, and hands over each commit that counts. */
  follow<Event>(journal: Journal<Event>, take: (commit: Commit<Event>, start: number) => void): void {
    for (const { commit, start } of this.commitsIn(journal)) take(commit, start);
  }

  *commitsIn<Event>(journal: Journal<Event>): Generator<Line<Event> & { commit: Commit<Event> }> {
    for (const lines of journal.read(this.scanned)) {
      let hasSkipped = false;
      for (const [index, line] of lines.entries()) {
        // A later format can only follow this one.
        if (this.position.since !== undefined) refuseNewerFormat(line.doubtfulFormat, journal.path);
        hasSkipped ||= !line.commit;
        if (line.remains && line.start >= this.position.offset)
          this.#inDoubt = [...new Set([...this.#inDoubt, ...itemsIn(line.remains)])];
        if (!hasCommit(line) || !this.#isNext(line.commit) || (hasSkipped && hasLost(line.commit, lines, index)))
          continue;
        hasSkipped = false;
        this.#accept(line.commit, line);
        yield line;
      }
      this.scanned = lines.at(-1)?.end ?? this.scanned;
    }
  }

  /** Notes that the commits after the current one, up to `seq`, cannot be read. */
  noteMissing(seq: number): void {
    const first = this.position.seq + 1;
    const entries = seq > first ? `entries ${first} to ${seq} are` : `entry ${first} is`;
    this.noteDamage(`${entries} missing or unreadable${naming(this.#inDoubt)}`, Math.max(1, seq - this.position.seq));
  }

  noteDamage(description: string, lost: number): void {
    this.damage = { description: this.damage?.description ?? description, lost: (this.damage?.lost ?? 0) + lost };
  }

  noteMark(mark: unknown): void {
    if (Number.isSafeInteger(mark)) this.mark = Math.max(this.mark, mark as number);
  }

  #isNext(commit: Commit<unknown>): boolean {
    const { seq, id } = this.position;
    // Only a recovery skips numbers, so this `seq` is damaged, and would shut out the commits up to it.
    const isMisnumbered = commit.seq > seq + 1 && commit.prev === id && !commit.recovery;
    return commit.seq > seq && !isMisnumbered && !isOutdated(commit, this.position);
  }

  #accept<Event>({ v, seq, id, prev, mark, recovery, erased }: Commit<Event>, { start, end }: Line<Event>): void {
    const last = this.position;
    if (recovery) [this.damage, this.recoveredAt] = [undefined, seq];
    else if (seq > last.seq + 1) this.noteMissing(seq - 1);
    else if (prev !== last.id)
      this.noteDamage(`entry ${seq} does not follow the one before it${naming(this.#inDoubt)}`, 1);
    if (this.#inDoubt.length > 0) this.#inDoubt = [];
    this.noteMark(mark);
    // After a recovery, all readers must agree on it, whatever each of them could read before.
    const since = v === FORMAT ? (recovery ? seq : (last.since ?? seq)) : undefined;
    this.position = { seq, id, start, offset: end, since, erasedAt: erased ? seq : last.erasedAt };
  }
}

function hasCommit<Event>(line: Line<Event>): line is Line<Event> & { commit: Commit<Event> } {
  return line.commit !== undefined;
}

/** An unreadable line may have won this commit's `seq`. The next commit says which line it followed. */
function hasLost<Event>({ seq, id }: Commit<Event>, lines: Line<Event>[], index: number): boolean {
  const next = lines.find(({ commit }, at) => at > index && commit && commit.seq > seq)?.commit;
  return next?.seq === seq + 1 && next.prev !== id;
}
