import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { ensurePlainFolder, isPlainFolder } from "../../system/files.ts";
import { readDerived, writeDerived } from "../journal/derived-file.ts";
import type { ArchiveRecord, Position } from "../journal/format.ts";
import type { Section } from "../journal/layout.ts";

type Shard = Map<string, unknown>;

/** What the archive needs from the journal to check and rebuild its files. */
export interface ArchiveSource {
  holds(position: Position): boolean;
  /** Every record that the journal can still give, oldest first. */
  replay(take: (record: ArchiveRecord) => void): void;
  isDamaged(): boolean;
  /** The last commit at which a text was erased. */
  erasedAt(): number;
  /** Brings a file of format 1 up to date. */
  upgrade(content: Record<string, unknown>, shard: string): void;
}

/**
 * Records that have left the board, spread over small files ("shards") so that finding one does not cost more as the
 * history grows. Records are only ever added or replaced.
 */
export class Archive {
  readonly #folder: string;
  readonly #source: ArchiveSource;
  /** For each shard, the last commit that its file must reflect. Kept in `board.json`. */
  readonly #index: Record<string, number>;
  #parsedIndex: Map<string, number> | undefined;
  readonly #unsaved = new Map<string, { seq: number; records: Shard; mayWait?: boolean }>();
  /** Shards whose file was no good, and whose unsaved records are therefore all there is. */
  readonly #rebuilt = new Set<string>();

  constructor(folder: string, source: ArchiveSource, index: Record<string, number> = {}) {
    this.#folder = folder;
    this.#source = source;
    this.#index = index;
  }

  /** Made on first use: it grows with the history, and most commands never need it. */
  get #saved(): Map<string, number> {
    this.#parsedIndex ??= new Map(Object.entries(this.#index).filter(([name]) => isShardName(name)));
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

  get shards(): string[] {
    return [...new Set([...this.#saved.keys(), ...this.#unsaved.keys()])];
  }

  add({ shelf: shard, key, value, mayWait }: ArchiveRecord, seq: number): void {
    if (!isShardName(shard)) return;
    const records = this.#unsaved.get(shard)?.records ?? new Map();
    this.#unsaved.set(shard, { seq, records: records.set(key, value), mayWait: mayWait && !this.#rebuilt.has(shard) });
  }

  read(shard: string): Shard {
    if (!this.#saved.has(shard) && !this.#unsaved.has(shard)) return new Map();
    const file = this.#readFile(shard);
    const isExpected = this.#saved.has(shard) && !this.#rebuilt.has(shard);
    if (isExpected && !file?.isSound) this.#rebuild(shard);
    // After damage to the journal, even a file of format 1 may be the only copy of its records.
    const stored = file && (!file.isUnchecked || this.#source.isDamaged()) ? file.records : new Map();
    for (const [key, value] of this.#unsaved.get(shard)?.records ?? []) stored.set(key, value);
    return stored;
  }

  save(position: Position, mark: number): void {
    for (const [shard, { seq }] of this.#unsaved) {
      const records = [...this.read(shard)].map(([key, value]) => ({ key, value }));
      ensurePlainFolder(this.#folder);
      const sections = sectionsOf(records.splice(RECORDS_A_PAGE));
      writeDerived(this.#pathOf(shard), position, { mark, records }, { field: "records", sections });
      this.#noteSaved(shard, seq);
    }
  }

  unsoundFiles(): string[] {
    return [...this.#saved.keys()]
      .filter((shard) => !this.#readFile(shard)?.isSound)
      .map((shard) => this.#pathOf(shard));
  }

  /** Lets go of the records that another process has saved. Only a whole journal can vouch for its files. */
  shed(syncedSeq: number): void {
    for (const [shard, { seq }] of this.#unsaved) {
      // Nobody saves what has not been synced.
      const file = seq <= syncedSeq ? this.#readFile(shard) : undefined;
      if (file?.isSound && file.seq >= seq) this.#noteSaved(shard, seq);
    }
  }

  #noteSaved(shard: string, seq: number): void {
    this.#saved.set(shard, seq);
    this.#unsaved.delete(shard);
    this.#rebuilt.delete(shard);
  }

  /** Takes in shards that the index does not know, because `board.json` was lost together with part of the journal. */
  adoptFiles(): void {
    for (const shard of this.#shardsOnDisk()) if (!this.#saved.has(shard)) this.#saved.set(shard, 0);
  }

  /** How far the journal once went, for when no other file is left to say. */
  newestOnDisk(): { seq: number; mark?: unknown } {
    let newest: { seq: number; mark?: unknown } = { seq: 0 };
    for (const shard of this.#shardsOnDisk()) {
      const file = readDerived(this.#pathOf(shard));
      if (typeof file === "string" || file.position.seq <= newest.seq) continue;
      newest = { seq: file.position.seq, mark: file.content.mark };
    }
    return newest;
  }

  #shardsOnDisk(): string[] {
    const files = isPlainFolder(this.#folder) ? readdirSync(this.#folder) : [];
    return files.map((file) => basename(file, ".json")).filter(isShardName);
  }

  /** One pass over the journal mends every shard that needs it. */
  #rebuild(wanted: string): void {
    // Another process may have mended its file by now, but the caller goes on with what it has read.
    const broken = new Map<string, Shard>([[wanted, new Map()]]);
    for (const shard of this.#saved.keys()) {
      if (!this.#rebuilt.has(shard) && !this.#readFile(shard)?.isSound) broken.set(shard, new Map());
    }
    this.#source.replay(({ shelf: shard, key, value }) => broken.get(shard)?.set(key, value));
    for (const [shard, records] of broken) {
      const unsaved = this.#unsaved.get(shard);
      const seq = unsaved?.seq ?? this.#saved.get(shard) ?? 0;
      this.#unsaved.set(shard, { seq, records: new Map([...records, ...(unsaved?.records ?? [])]) });
      this.#rebuilt.add(shard);
    }
  }

  #readFile(shard: string): { records: Shard; seq: number; isUnchecked: boolean; isSound: boolean } | undefined {
    const file = isPlainFolder(this.#folder) ? readDerived(this.#pathOf(shard)) : "missing";
    if (typeof file === "string" || !Array.isArray(file.content.records)) return undefined;
    if (file.isUnchecked) this.#source.upgrade(file.content, shard);
    const records: Shard = new Map();
    const take = (list: unknown[]) => {
      for (const record of list as (ArchiveRecord | null)[]) records.set(record?.key as string, record?.value);
    };
    take(file.content.records);
    try {
      for (const page of file.sections.flatMap((section) => section.pages())) take(page.read());
    } catch {
      // A page is spoilt, and the caller rebuilds the file.
      return undefined;
    }
    const isUnchecked = file.isUnchecked || file.position.seq < this.#source.erasedAt();
    const isVouchedFor = this.#source.isDamaged() || (!isUnchecked && this.#source.holds(file.position));
    const isCurrent = file.position.seq >= (this.#saved.get(shard) ?? 0);
    return { records, seq: file.position.seq, isUnchecked, isSound: isVouchedFor && isCurrent };
  }

  #pathOf(shard: string): string {
    return join(this.#folder, `${shard}.json`);
  }
}

/** V8 takes four times as long over a string of more than 128 KiB, which a whole shard of tasks would be. */
const RECORDS_A_PAGE = 64;

function sectionsOf(records: unknown[]): Section[] {
  const pages = Array.from({ length: Math.ceil(records.length / RECORDS_A_PAGE) }, (_, page) => ({
    label: null,
    read: () => records.slice(page * RECORDS_A_PAGE, (page + 1) * RECORDS_A_PAGE),
  }));
  return pages.length > 0 ? [{ label: null, pages: () => pages }] : [];
}

/** Shard names come from the data folder and end up in a path. */
function isShardName(name: unknown): boolean {
  return typeof name === "string" && /^[a-z]+-\d+$/.test(name);
}
