import { lstatSync } from "node:fs";
import { sumOf } from "./checksum.ts";
import { readDerived, writeDerived } from "./derived-file.ts";
import type { Position } from "./format.ts";

interface List {
  /** The last line that it covers. */
  position: Position;
  sums: Set<number>;
}

/** What the list needs from the journal. */
interface Source {
  /** Whether this is still the journal that had that line, even if the line has been damaged since. */
  reaches(position: Position): boolean;
  /** The commits from an offset on whose lines have no checksum. */
  unsummed(from: number): Iterable<{ line: Buffer; position: Position }>;
}

/**
 * The checksums of the lines that format 1 wrote, which have none of their own. They are kept beside the journal, since
 * rewriting it would move every long text and race with every writer.
 */
export class OldSums {
  readonly path: string;
  readonly #source: Source;
  #loaded: { stamp: string; list?: List } | undefined;
  /** A line was read that the list does not cover yet. */
  isBehind = false;

  constructor(journalPath: string, source: Source) {
    this.path = `${journalPath}.sums`;
    this.#source = source;
  }

  /** Whether the line at this offset has changed since it was listed. */
  contradicts(line: Buffer, start: number): boolean {
    const covers = (list?: List) => list !== undefined && start < list.position.offset;
    const { list } = this.#loaded ?? this.#load();
    if (!covers(list)) {
      this.isBehind = true;
      return false;
    }
    const sum = sumOf(line);
    if (list?.sums.has(sum)) return false;
    const latest = this.#load().list;
    return covers(latest) && !latest?.sums.has(sum);
  }

  /** Lists the lines that are not listed yet. */
  extend(): void {
    const { list } = this.#load();
    this.#write(list?.position.offset ?? 0, list);
  }

  /** Before lines are rewritten in place: from now on they count in their new form too. */
  allow(lines: Buffer[]): void {
    const { list } = this.#load();
    this.#write(list?.position.offset ?? 0, {
      ...list,
      sums: [...(list?.sums ?? []), ...lines.map((line) => sumOf(line))],
    });
  }

  /** After that: forgets their old form, whose checksum would let a guess at its words be tested. */
  prune(): void {
    this.#load();
    this.#write(0);
  }

  #write(from: number, kept?: { position?: Position; sums: Iterable<number> }): void {
    const sums = [...(kept?.sums ?? [])];
    let position = kept?.position;
    for (const old of this.#source.unsummed(from)) {
      sums.push(sumOf(old.line));
      position = old.position;
    }
    const isSame = from > 0 && sums.length === this.#loaded?.list?.sums.size;
    // Inside an object, the list is written as one line.
    if (position && !isSame) writeDerived(this.path, position, { lines: { sums } });
    this.#loaded = undefined;
    this.isBehind = false;
  }

  #load(): { list?: List } {
    const stats = lstatSync(this.path, { throwIfNoEntry: false });
    const stamp = `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
    if (this.#loaded?.stamp !== stamp) this.#loaded = { stamp, list: this.#read() };
    return this.#loaded;
  }

  #read(): List | undefined {
    const file = readDerived(this.path);
    if (typeof file === "string" || !this.#source.reaches(file.position)) return undefined;
    const { sums } = Object(file.content.lines);
    return Array.isArray(sums) ? { position: file.position, sums: new Set(sums) } : undefined;
  }
}
