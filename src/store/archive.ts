import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readDerived, writeDerived } from "./derived-file.ts";
import { ensurePlainFolder, isPlainFolder } from "./files.ts";
import type { ArchiveRecord, Position } from "./format.ts";

type Shelf = Map<string, unknown>;

/** What the archive needs from the journal to check and rebuild its files. */
export interface ArchiveSource {
  holds(position: Position): boolean;
  /** Every record that the journal can still give, oldest first. */
  replay(take: (record: ArchiveRecord) => void): Promise<void>;
  isDamaged(): boolean;
  /** The last commit at which a text was erased. */
  erasedAt(): number;
}

/**
 * Records that have left the board, spread over small files ("shelves") so that finding one does not cost more as the
 * history grows. Records are only ever added or replaced.
 */
export class Archive {
  readonly #folder: string;
  readonly #source: ArchiveSource;
  /** For each shelf, the last commit that its file must reflect. Kept in `board.json`. */
  readonly #index: Record<string, number>;
  #parsedIndex: Map<string, number> | undefined;
  readonly #unsaved = new Map<string, { seq: number; records: Shelf; mayWait?: boolean }>();
  /** Shelves whose file was no good, and whose unsaved records are therefore all there is. */
  readonly #rebuilt = new Set<string>();

  constructor(folder: string, source: ArchiveSource, index: Record<string, number> = {}) {
    this.#folder = folder;
    this.#source = source;
    this.#index = index;
  }

  /** Made on first use: it grows with the history, and most commands never need it. */
  get #saved(): Map<string, number> {
    this.#parsedIndex ??= new Map(Object.entries(this.#index).filter(([name]) => isShelfName(name)));
    return this.#parsedIndex;
  }

  get index(): Record<string, number> {
    return Object.fromEntries(this.#saved);
  }

  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  get isDue(): boolean {
    return [...this.#unsaved.values()].some(({ mayWait }) => !mayWait);
  }

  get shelves(): string[] {
    return [...new Set([...this.#saved.keys(), ...this.#unsaved.keys()])];
  }

  add({ shelf, key, value, mayWait }: ArchiveRecord, seq: number): void {
    if (!isShelfName(shelf)) return;
    const records = this.#unsaved.get(shelf)?.records ?? new Map();
    this.#unsaved.set(shelf, { seq, records: records.set(key, value), mayWait: mayWait && !this.#rebuilt.has(shelf) });
  }

  async read(shelf: string): Promise<Shelf> {
    if (!this.#saved.has(shelf) && !this.#unsaved.has(shelf)) return new Map();
    const file = this.#readFile(shelf);
    const isExpected = this.#saved.has(shelf) && !this.#rebuilt.has(shelf);
    if (isExpected && !file?.isSound) await this.#rebuild();
    // After damage to the journal, even a file of format 1 may be the only copy of its records.
    const stored = file && (!file.isUnchecked || this.#source.isDamaged()) ? file.records : new Map();
    for (const [key, value] of this.#unsaved.get(shelf)?.records ?? []) stored.set(key, value);
    return stored;
  }

  async save(position: Position, mark: number): Promise<void> {
    for (const [shelf, { seq }] of this.#unsaved) {
      const records = [...(await this.read(shelf))].map(([key, value]) => ({ key, value }));
      ensurePlainFolder(this.#folder);
      writeDerived(this.#pathOf(shelf), position, { mark, records }, { field: "records", pages: pagesOf(records) });
      this.#noteSaved(shelf, seq);
    }
  }

  unsoundFiles(): string[] {
    return [...this.#saved.keys()]
      .filter((shelf) => !this.#readFile(shelf)?.isSound)
      .map((shelf) => this.#pathOf(shelf));
  }

  /** Lets go of the records that another process has saved. Only a whole journal can vouch for its files. */
  shed(): void {
    for (const [shelf, { seq }] of this.#unsaved) {
      const file = this.#readFile(shelf);
      if (file?.isSound && file.seq >= seq) this.#noteSaved(shelf, seq);
    }
  }

  #noteSaved(shelf: string, seq: number): void {
    this.#saved.set(shelf, seq);
    this.#unsaved.delete(shelf);
    this.#rebuilt.delete(shelf);
  }

  /** Takes in shelves that the index does not know, because `board.json` was lost together with part of the journal. */
  adoptFiles(): void {
    for (const shelf of this.#shelvesOnDisk()) if (!this.#saved.has(shelf)) this.#saved.set(shelf, 0);
  }

  /** How far the journal once went, for when no other file is left to say. */
  newestOnDisk(): { seq: number; mark?: unknown } {
    let newest: { seq: number; mark?: unknown } = { seq: 0 };
    for (const shelf of this.#shelvesOnDisk()) {
      const file = readDerived(this.#pathOf(shelf));
      if (typeof file === "string" || file.position.seq <= newest.seq) continue;
      newest = { seq: file.position.seq, mark: file.content.mark };
    }
    return newest;
  }

  #shelvesOnDisk(): string[] {
    const files = isPlainFolder(this.#folder) ? readdirSync(this.#folder) : [];
    return files.map((file) => basename(file, ".json")).filter(isShelfName);
  }

  /** One pass over the journal mends every shelf that needs it. */
  async #rebuild(): Promise<void> {
    const broken = new Map<string, Shelf>();
    for (const shelf of this.#saved.keys()) {
      if (!this.#rebuilt.has(shelf) && !this.#readFile(shelf)?.isSound) broken.set(shelf, new Map());
    }
    await this.#source.replay(({ shelf, key, value }) => broken.get(shelf)?.set(key, value));
    for (const [shelf, records] of broken) {
      const unsaved = this.#unsaved.get(shelf);
      const seq = unsaved?.seq ?? this.#saved.get(shelf) ?? 0;
      this.#unsaved.set(shelf, { seq, records: new Map([...records, ...(unsaved?.records ?? [])]) });
      this.#rebuilt.add(shelf);
    }
  }

  #readFile(shelf: string): { records: Shelf; seq: number; isUnchecked: boolean; isSound: boolean } | undefined {
    const file = isPlainFolder(this.#folder) ? readDerived(this.#pathOf(shelf)) : "missing";
    if (typeof file === "string" || !Array.isArray(file.content.records)) return undefined;
    const records: Shelf = new Map();
    const take = (list: unknown[]) => {
      for (const record of list as (ArchiveRecord | null)[]) records.set(record?.key as string, record?.value);
    };
    try {
      for (const page of file.pages) take(page.read());
    } catch {
      // A page is spoilt, and the caller rebuilds the file.
      return undefined;
    }
    take(file.content.records);
    const isUnchecked = file.isUnchecked || file.position.seq < this.#source.erasedAt();
    const isVouchedFor = this.#source.isDamaged() || (!isUnchecked && this.#source.holds(file.position));
    const isCurrent = file.position.seq >= (this.#saved.get(shelf) ?? 0);
    return { records, seq: file.position.seq, isUnchecked, isSound: isVouchedFor && isCurrent };
  }

  #pathOf(shelf: string): string {
    return join(this.#folder, `${shelf}.json`);
  }
}

/** V8 takes four times as long over a string of more than 128 KiB, which a whole shelf of tasks would be. */
const RECORDS_A_PAGE = 64;

function pagesOf(records: unknown[]): unknown[][] {
  const length = Math.floor(records.length / RECORDS_A_PAGE);
  return Array.from({ length }, (_, page) => records.slice(page * RECORDS_A_PAGE, (page + 1) * RECORDS_A_PAGE));
}

/** Shelf names come from the data folder and end up in a path. */
function isShelfName(name: unknown): boolean {
  return typeof name === "string" && /^[a-z]+-\d+$/.test(name);
}
