import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { isBridgeError } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { Chain } from "../journal/chain.ts";
import { readDerived, sweep, writeDerived } from "../journal/derived-file.ts";
import { cannotRead } from "../journal/failures.ts";
import { type ArchiveRecord, BEGINNING, type Commit, type Model, type Position } from "../journal/format.ts";
import { readHead, writeHead } from "../journal/head.ts";
import { Journal } from "../journal/journal.ts";
import type { Bytes } from "../journal/layout.ts";
import { Archive, type ArchiveSource } from "./archive.ts";

/** Up to this size `board.json` is rewritten after every commit. A larger one may lag by the amounts below. */
const SMALL_BYTES = 192 * 1024;
/** Every command replays the lag, and reads far outnumber writes. */
const MAX_LAG_COMMITS = 16;
/** One list's receipts are a single commit, and replaying each of them may read a page. */
const MAX_LAG_EVENTS = 24;
const MAX_LAG_BYTES = 256 * 1024;
/** The writer of a series of commits saves well within this time, unless it has been killed. */
const SERIES_PATIENCE_MS = 10_000;
/** A process that only follows the journal never saves, and would keep all that is archived. No command looks this often. */
const LOOKS_A_SHEDDING = 20;

/** Where a commit's line starts, what takes its archived records, and the chain that it was found on. */
interface Reading {
  start: number;
  toArchive: (record: ArchiveRecord) => void;
  chain: Chain;
}

/** The state in memory: loaded from `board.json`, caught up from the journal, and rebuilt when the two disagree. */
export class Replica<State, Event> {
  readonly folder: string;
  readonly journal: Journal<Event>;
  readonly snapshotPath: string;
  state: State;
  chain = new Chain();
  archive: Archive;
  /** The last `seq` known to have been synced, whether or not the journal still has it. */
  headSeq = 0;
  /** A derived file was found to be wrong, which is worth mending even during a read. */
  wasRebuilt = false;
  /** The last commit that the model has failed to apply. */
  unapplied: { id: string; error: unknown } | undefined;
  /** Of the `board.json` that it has loaded. */
  leaveOnDisk: Bytes["leaveOnDisk"];
  /** This process is the one that writes a series of commits. */
  writesSeries = false;

  readonly #model: Model<State, Event>;
  readonly #headPath: string;
  readonly #archiveFolder: string;
  #snapshot: { position: Position; bytes: number; eventsSince: number } | undefined;
  #isLoaded = false;
  #auditedAt = 0;
  #looks = 0;
  #seriesAt = 0;
  /** The state holds no text that was erased up to this commit. */
  #cleanAt = 0;
  #onDisk: { version: string; erasedAt: number } | undefined;

  constructor(folder: string, model: Model<State, Event>) {
    this.folder = folder;
    this.#model = model;
    this.journal = new Journal(join(folder, "activity.jsonl"), model.readCommit);
    this.snapshotPath = join(folder, "board.json");
    this.#headPath = join(folder, "head");
    this.#archiveFolder = join(folder, "archive");
    this.state = model.empty();
    this.archive = this.#newArchive();
  }

  /** Brings the state up to the end of the journal. `onCommit` hears of each commit that counts. */
  catchUp(onCommit?: (commit: Commit<Event>) => void): void {
    try {
      this.#catchUp(onCommit);
    } catch (error) {
      throw isBridgeError(error) ? error : cannotRead(this.journal.path, error);
    }
  }

  get metDamage(): boolean {
    return this.wasRebuilt || this.chain.damage !== undefined;
  }

  /** It never pauses, as other requests in this process would then see a state that is half rebuilt. */
  #catchUp(onCommit?: (commit: Commit<Event>) => void): void {
    // Read first: the journal is then at least as far on as this says.
    const head = readHead(this.#headPath);
    const isDoubtful = !this.#isLoaded && this.#loadSnapshot();
    this.#isLoaded = true;
    const synced = head ?? (this.chain.position.seq === 0 ? this.archive.newestOnDisk() : undefined);
    const syncedSeq = synced?.seq ?? 0;
    // Lines after the last commit do not count, so they may have been trimmed off without any loss.
    if (!this.chain.damage) this.chain.scanned = this.chain.position.offset;
    const isLost = this.chain.damage
      ? this.journal.stat().size < this.chain.scanned
      : !this.journal.holds(this.chain.position);
    if (isDoubtful || isLost) this.#audit({ isDoubtful });
    this.#follow(onCommit);

    const { seq } = this.chain.position;
    if (syncedSeq > Math.max(seq, this.chain.damage ? this.headSeq : 0)) this.chain.noteMissing(syncedSeq);
    this.headSeq = Math.max(syncedSeq, seq);

    if (!this.chain.damage && this.#isEdited(head)) {
      this.#audit();
      this.#follow(onCommit);
    }
    if (this.chain.damage || this.#erasedAt > this.#cleanAt) this.#forgetErased();
    this.chain.noteMark(synced?.mark);
    if (this.chain.damage) this.archive.adoptFiles();
    else if (++this.#looks % LOOKS_A_SHEDDING === 0) this.archive.shed(syncedSeq);
  }

  /** Whether the journal has changed since the last commit, yet is no longer. */
  #isEdited(head: ReturnType<typeof readHead>): boolean {
    const { seq, offset } = this.chain.position;
    const stats = this.journal.stat();
    const isNewerThan = (than: typeof head) =>
      than?.seq === seq && stats.mtimeMs > Math.max(than.mtimeMs, this.#auditedAt);
    if (stats.size !== offset || !isNewerThan(head)) return false;
    // `head` may have been written between the look at its time and that at its text.
    return isNewerThan(readHead(this.#headPath)) && !this.journal.isGrowing(stats);
  }

  get #erasedAt(): number {
    return this.chain.position.erasedAt ?? 0;
  }

  /** Reads the state anew if a text has been erased since it was read, so that it is neither served nor written back. */
  #forgetErased(): void {
    // Damage may have taken the commit that says so, and a recovery would then restate the text.
    const savedAt = this.#erasedAtOnDisk();
    if (savedAt > this.#cleanAt && savedAt >= this.#erasedAt) {
      this.#loadSnapshot();
      if (!this.journal.holds(this.chain.position)) this.#audit();
      this.#follow();
    }
    while (this.#erasedAt > this.#cleanAt) {
      this.#cleanAt = this.#erasedAt;
      this.#audit();
      this.#follow();
    }
    if (!this.chain.damage && this.headSeq > this.chain.position.seq) this.chain.noteMissing(this.headSeq);
    this.headSeq = Math.max(this.headSeq, this.chain.position.seq);
  }

  /** The last erasure that `board.json` knows of. The file is read again only once it has changed. */
  #erasedAtOnDisk(): number {
    const stats = lstatSync(this.snapshotPath, { throwIfNoEntry: false });
    const version = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    if (this.#onDisk?.version !== version) {
      const file = readDerived(this.snapshotPath);
      this.#onDisk = { version, erasedAt: typeof file === "string" ? 0 : (file.position.erasedAt ?? 0) };
    }
    return this.#onDisk.erasedAt;
  }

  /** Whether the derived files are far enough behind to be worth writing. */
  get isWorthSaving(): boolean {
    const { position, damage } = this.chain;
    if (damage || position.seq === 0) return false;
    const saved = this.#snapshot;
    if (!saved) return true;
    // Anyone else would only chase that writer, and put older files in the place of its own.
    if (!this.writesSeries && Math.abs(Date.now() - this.#seriesAt) < SERIES_PATIENCE_MS) return false;
    if (this.archive.isDue) return true;
    const lag = position.seq - saved.position.seq;
    if (saved.bytes <= SMALL_BYTES) return lag > 0;
    const bytes = position.offset - saved.position.offset;
    return lag >= MAX_LAG_COMMITS || saved.eventsSince >= MAX_LAG_EVENTS || bytes >= MAX_LAG_BYTES;
  }

  /** Call only once the journal is synced, so that no derived file gets ahead of it in a power cut. */
  markSynced(): void {
    if (!this.chain.damage) writeHead(this.#headPath, this.chain.position.seq, this.#model.mark(this.state));
  }

  save(): void {
    const { position } = this.chain;
    // First, because nothing reads the old lines again once there is a `board.json` of this format.
    if (this.journal.oldSums.isBehind) this.journal.oldSums.extend();
    if (this.archive.hasUnsaved) {
      this.archive.save(position, this.#model.mark(this.state));
      for (const folder of [dirname(this.snapshotPath), this.#archiveFolder]) sweep(folder);
    }
    try {
      this.#saveSnapshot();
    } catch (error) {
      if (!Object(error).recall) throw error;
      // Reading all takes a spoilt page from the journal.
      this.#model.export(this.state);
      if (!this.chain.damage) this.#saveSnapshot();
    }
  }

  #saveSnapshot(): void {
    const { position } = this.chain;
    const { json, sections } = this.#model.paginate(this.state);
    const paging = { field: this.#model.pagedField, sections };
    const bytes = writeDerived(this.snapshotPath, position, { ...json, archive: this.archive.index }, paging);
    this.#snapshot = { position, bytes, eventsSince: 0 };
  }

  /** Returns whether what it loaded has to be checked against the whole journal. */
  #loadSnapshot(): boolean {
    const file = readDerived(this.snapshotPath, (position) => this.#recall(position));
    this.wasRebuilt = file === "unreadable";
    if (typeof file === "string") return false;
    this.leaveOnDisk = file.leaveOnDisk;
    try {
      if (file.isUnchecked) this.#model.upgrade(file.content);
      this.state = this.#model.import(file.content, file.sections);
      this.archive = this.#newArchive((file.content.archive ?? {}) as Record<string, number>);
    } catch (error) {
      noteFault(`reading ${this.snapshotPath}`, error);
      this.wasRebuilt = true;
      return false;
    }
    this.chain = new Chain(file.position);
    this.#cleanAt = this.#erasedAt;
    this.#snapshot = { position: file.position, bytes: file.bytes, eventsSince: 0 };
    return file.isUnchecked;
  }

  /** The paged list of `board.json`, made again from the journal. */
  #recall({ seq }: Position): unknown[] {
    this.#snapshot = undefined;
    this.wasRebuilt = true;
    const json = this.#model.export(this.#replay(() => {}, seq));
    return json[this.#model.pagedField] as unknown[];
  }

  /** Reads the whole journal, and so meets damage further back than a command looks. It changes nothing. */
  survey(): Chain {
    const known = this.chain.position;
    const whole = new Chain();
    whole.follow(this.journal, () => {});
    // With the last winner unreadable, a line that lost to it would make the chain look whole.
    if (whole.position.seq === known.seq && whole.position.id !== known.id)
      whole.noteDamage(`entry ${known.seq} is missing or unreadable`, 0);
    if (whole.position.seq < known.seq) whole.noteMissing(known.seq);
    return whole;
  }

  /** Checks the journal and every derived file, so that the next write mends whatever is damaged. */
  verify(): void {
    this.catchUp();
    const { damage } = this.survey();
    if (damage) this.chain.noteDamage(damage.description, 0);
    for (const shard of this.archive.shards) this.archive.read(shard);
    this.#snapshot = undefined;
  }

  /** Settles which of the journal and the state is right. A whole journal is the truth. */
  #audit({ isDoubtful = false } = {}): void {
    this.#auditedAt = this.journal.stat().mtimeMs;
    const whole = new Chain();
    whole.follow(this.journal, () => {});
    const known = this.chain.position;
    this.#snapshot = undefined;
    this.wasRebuilt = true;
    // With the last winner unreadable, a line that lost to it would make the chain look whole.
    const isReplaced = !isDoubtful && whole.position.seq === known.seq && whole.position.id !== known.id;
    if (isReplaced) whole.noteDamage(`entry ${known.seq} is missing or unreadable`, 0);
    if (!whole.damage && whole.position.seq >= known.seq) {
      this.state = this.#model.empty();
      this.archive = this.#newArchive();
      this.chain = new Chain(BEGINNING);
      return;
    }
    // The state may be the only copy of what the journal has lost. Keep it, and add any later commits.
    if (whole.position.seq < known.seq) whole.noteMissing(known.seq);
    this.chain.scanned = 0;
    this.chain.noteDamage(whole.damage?.description ?? "", 0);
  }

  #follow(onCommit?: (commit: Commit<Event>) => void): void {
    this.chain.follow(this.journal, (commit, start) => {
      const toArchive = (record: ArchiveRecord) => this.archive.add(record, commit.seq);
      this.state = this.#applyTo(this.state, commit, { start, toArchive, chain: this.chain });
      if (commit.recovery) this.#snapshot = undefined;
      if (this.#snapshot) this.#snapshot.eventsSince += commit.events.length;
      if (!commit.elsewhere && this.#model.isOfSeries(commit.events)) this.#seriesAt = Date.parse(commit.at);
      onCommit?.(commit);
    });
  }

  #applyTo(before: State, commit: Commit<Event>, { start, toArchive, chain }: Reading): State {
    let state = before;
    try {
      if (commit.recovery) state = this.#model.import(commit.recovery.state);
      for (const record of commit.rescued ?? []) toArchive(record);
      for (const record of this.#model.apply(state, commit, start)) toArchive(record);
    } catch (error) {
      noteFault(`applying entry ${commit.seq} of the journal`, error);
      chain.noteDamage(`entry ${commit.seq} makes no sense`, 1);
      this.unapplied = { id: commit.id, error };
    }
    return state;
  }

  /** The state that the journal alone gives, up to a commit. */
  #replay(toArchive: Reading["toArchive"], upTo = Number.POSITIVE_INFINITY): State {
    let state = this.#model.empty();
    const whole = new Chain();
    const known = Math.min(upTo, this.chain.position.seq);
    for (const { commit, start } of whole.commitsIn(this.journal)) {
      if (commit.seq > upTo) break;
      state = this.#applyTo(state, commit, { start, toArchive, chain: whole });
    }
    if (whole.position.seq < known) whole.noteMissing(known);
    if (whole.damage) this.chain.noteDamage(whole.damage.description, 0);
    return state;
  }

  #newArchive(index?: Record<string, number>): Archive {
    const source: ArchiveSource = {
      holds: (position) => this.journal.holds(position),
      isDamaged: () => this.chain.damage !== undefined,
      erasedAt: () => this.#erasedAt,
      upgrade: this.#model.upgrade,
      replay: (take) => void this.#replay(take),
    };
    return new Archive(this.#archiveFolder, source, index);
  }
}
