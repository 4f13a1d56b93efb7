import { BEGINNING, type Commit, type Position } from "./format.ts";
import type { Journal, Line } from "./journal.ts";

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

  constructor(position: Position = BEGINNING) {
    this.position = position;
    this.scanned = position.offset;
  }

  /** Reads on to the end of the journal, and hands over each commit that counts. */
  async follow<Event>(journal: Journal<Event>, take: (commit: Commit<Event>, start: number) => void): Promise<void> {
    for await (const lines of journal.read(this.scanned)) {
      for (const line of lines) if (line.commit && this.#accept(line.commit, line)) take(line.commit, line.start);
      this.scanned = lines.at(-1)?.end ?? this.scanned;
    }
  }

  /** Notes that the commits after the current one, up to `seq`, cannot be read. */
  noteMissing(seq: number): void {
    const first = this.position.seq + 1;
    const entries = seq > first ? `entries ${first} to ${seq} are` : `entry ${first} is`;
    this.noteDamage(`${entries} missing or unreadable`, Math.max(1, seq - this.position.seq));
  }

  noteDamage(description: string, lost: number): void {
    this.damage = { description: this.damage?.description ?? description, lost: (this.damage?.lost ?? 0) + lost };
  }

  noteMark(mark: unknown): void {
    if (Number.isSafeInteger(mark)) this.mark = Math.max(this.mark, mark as number);
  }

  #accept<Event>({ seq, id, prev, mark, recovery }: Commit<Event>, { start, end }: Line<Event>): boolean {
    const last = this.position;
    if (seq <= last.seq) return false;
    if (recovery) this.damage = undefined;
    else if (seq > last.seq + 1) this.noteMissing(seq - 1);
    else if (prev !== last.id) this.noteDamage(`entry ${seq} does not follow the one before it`, 1);
    this.noteMark(mark);
    this.position = { seq, id, start, offset: end };
    return true;
  }
}
