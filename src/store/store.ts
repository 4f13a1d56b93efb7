import { existsSync, lstatSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { BridgeError, isBridgeError, messageOf } from "../board/errors.ts";
import { type Actor, SYSTEM } from "../board/task.ts";
import { isoTime } from "../board/time.ts";
import { readDerived } from "./derived-file.ts";
import { cannotRead, cannotWrite, isDenied, mayBeStored } from "./failures.ts";
import { sleep, uniqueId } from "./files.ts";
import { type ArchiveRecord, type Commit, FORMAT, type Model, type Position } from "./format.ts";
import { newestFirst } from "./history.ts";
import type { Journal } from "./journal.ts";
import type { Notes } from "./notes.ts";
import { diverged, noQuorum } from "./remote/failures.ts";
import type { RemoteJournal } from "./remote/journal.ts";
import type { Replica } from "./replica.ts";
import { View } from "./view.ts";
import type { Watcher } from "./watch.ts";

/** What a writer wants to store, worked out from the state as it stands. It may be asked for more than once. */
export interface Draft<Event> {
  actor: Actor;
  events: Event[];
}

/** A holder that is paused or dead delays others by no more than this. */
const LOCK = { waitMs: 250, staleMs: 2000 };
/** Some writer wins every round, so only a file system that loses appends can use these up. */
const MAX_ROUNDS = 300;

/** The write protocol. See docs/storage.md for why each step is there. */
export class Store<State, Event> {
  readonly folder: string;
  readonly #model: Model<State, Event>;
  readonly #view: View<State, Event>;
  readonly #warn: (message: string) => void;
  readonly #remoteSettings: string;
  #queue: Promise<unknown> = Promise.resolve();
  /** Set by a process that keeps a connection to the team. Any other makes one for each commit. */
  remote: RemoteJournal<Event> | undefined;

  /** `remoteSettings` is the file that says where the team is, if the folder is a replica. */
  constructor(folder: string, model: Model<State, Event>, warn: (message: string) => void, remoteSettings = "") {
    this.folder = folder;
    this.#model = model;
    this.#view = new View(folder, model);
    this.#warn = warn;
    this.#remoteSettings = remoteSettings;
  }

  get #replica(): Replica<State, Event> {
    return this.#view.replica;
  }

  /** Whether it was a replica of a team's board when it was last read. */
  get isShared(): boolean {
    return this.#view.isShared;
  }

  get notes(): Notes<Event> {
    return this.#view.notes;
  }

  get state(): State {
    return this.#replica.state;
  }

  get position(): Position {
    return this.#replica.chain.position;
  }

  get journal(): Journal<Event> {
    return this.#replica.journal;
  }

  /** Whether anything on disk was found damaged, mended since or not. */
  get metDamage(): boolean {
    return this.#replica.wasRebuilt || this.#replica.chain.damage !== undefined;
  }

  /** Whether the journal is damaged as things stand. */
  get isDamaged(): boolean {
    return this.#replica.chain.damage !== undefined;
  }

  get shelves(): string[] {
    return this.#replica.archive.shelves;
  }

  hasFolder(): boolean {
    return existsSync(this.folder);
  }

  /** Catches up with the journal. Takes no lock, and works without write access. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#reading(() => this.#view.withNotes());
      const { damage } = this.#replica.chain;
      if (damage) this.#warn(`${this.#describe(damage.description)} All that can be read is still served.`);
    });
  }

  /** One file of the archive. Safe inside `commit`'s `decide`. */
  shelf(name: string): Promise<Map<string, unknown>> {
    return this.#replica.archive.read(name);
  }

  /** Stores what `decide` gives, durably and exactly once, or throws. Returns the draft that was stored. */
  commit<D extends Draft<Event>>(decide: () => D | Promise<D>): Promise<D> {
    return this.#inTurn(async () => {
      const { tryLock } = await import("./lock.ts");
      await this.#reading(() => this.#view.withoutNotes());
      const remote = this.isShared ? (this.remote ?? (await this.openRemote())) : undefined;
      const unlock = await tryLock(this.#replica.snapshotPath, LOCK);
      try {
        if (remote) await this.#passNotesOn(remote);
        const draft = await this.#appendUntilWon(decide, remote);
        await this.#sync({ hasAppended: draft.events.length > 0 });
        await this.#save().catch((error) => this.#warn(`Stored, but board.json is behind: ${messageOf(error)}`));
        return draft;
      } finally {
        unlock?.();
        if (remote !== this.remote) await remote?.stream.close();
      }
    });
  }

  /**
   * As `commit`, for what holds whenever it is stored, such as a receipt. On a replica it counts here at once, and waits
   * to be passed on, so that it needs no network.
   */
  note<D extends Draft<Event>>(decide: () => D | Promise<D>): Promise<D> {
    if (!this.isShared) return this.commit(decide);
    return this.#inTurn(async () => {
      await this.#view.withNotes();
      const draft = await decide();
      if (draft.events.length === 0) return draft;
      const note = { ...this.#envelope(), asOf: this.position.seq, actor: draft.actor, events: draft.events };
      this.notes.add(note);
      await this.#view.withNotes();
      this.#model.announce(note, this.state, this.folder);
      return draft;
    });
  }

  async openRemote(): Promise<RemoteJournal<Event>> {
    return (await import("./remote/journal.ts")).openRemote(this.journal, this.folder, this.#remoteSettings);
  }

  /** Lets a reader mend derived files that it found old or damaged, if it happens to have write access. */
  mend(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#replica.isWorthSaving || this.#view.hasNotes) return;
      await this.#sync()
        .then(() => this.#save())
        .catch(() => {});
    });
  }

  async watch(): Promise<Watcher> {
    const { watchFile } = await import("./watch.ts");
    return watchFile(this.journal.path);
  }

  /** Operations of one process share the state, so they take turns. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  #catchUp(onCommit?: (commit: Commit<Event>) => void): Promise<void> {
    return this.#reading(() => this.#replica.catchUp(onCommit));
  }

  async #reading(read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      throw isBridgeError(error) ? error : cannotRead(this.journal.path, error);
    }
  }

  /** Brings a replica up to what the team has. One that is damaged must not restate the team's board from its own. */
  async #pull(remote: RemoteJournal<Event>): Promise<void> {
    const announce = (commit: Commit<Event>) => this.#model.announce(commit, this.state, this.folder);
    for (let isCurrent = false, onCommit: typeof announce | undefined; ; onCommit = announce) {
      const { size } = this.journal.stat();
      await this.#catchUp(onCommit);
      const { damage } = this.#replica.chain;
      if (damage) throw diverged(`is damaged: ${damage.description}`);
      if (isCurrent) return;
      isCurrent = await remote.pull({ position: this.position, size, onComing: announce });
    }
  }

  async #passNotesOn(remote: RemoteJournal<Event>): Promise<void> {
    for (const { name, note } of this.notes.read()) {
      const { id, asOf = 0, actor, events } = note;
      // Another process may be passing it on too, or have died before it could remove it.
      const isThere = async () => {
        for await (const commit of newestFirst(this.journal, this.position, () => {})) {
          if (commit.id === id || commit.seq <= asOf) return commit.id === id;
        }
        return false;
      };
      const decide = async () => ({ actor, events: (await isThere()) ? [] : events });
      await this.#appendUntilWon(decide, remote, { id, asOf }).catch((error) => {
        // The caller's own change has not been sent yet.
        throw error.code === "MAYBE_STORED" ? noQuorum(remote.stream.settings, "a receipt was not confirmed") : error;
      });
      this.notes.remove(name);
    }
  }

  async #appendUntilWon<D extends Draft<Event>>(
    decide: () => D | Promise<D>,
    remote?: RemoteJournal<Event>,
    extra?: Partial<Commit<Event>>,
  ): Promise<D> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      await (remote ? this.#pull(remote) : this.#catchUp());
      if (this.#replica.chain.damage) {
        await this.#recover(this.#replica.chain.damage);
        continue;
      }
      const draft = await decide();
      if (this.#replica.chain.damage) continue;
      const { actor, events } = draft;
      if (events.length === 0 || (await this.#append({ ...extra, actor, events }, remote))) return draft;
      await sleep(Math.random() * Math.min(round * 4, 50));
    }
    if (remote) throw noQuorum(remote.stream.settings, "others keep writing first");
    throw new BridgeError(
      "STORE_UNAVAILABLE",
      `Entries appended to ${this.journal.path} do not stay there. Nothing was stored.`,
      "Keep AGENTBRIDGE_HOME on a local disk, not in a network or synced folder.",
    );
  }

  #envelope(): Omit<Commit<Event>, "actor" | "events"> {
    const seq = Math.max(this.position.seq, this.#replica.headSeq) + 1;
    const mark = this.#model.mark(this.state);
    return { v: FORMAT, seq, id: uniqueId(), prev: this.position.id, at: isoTime(Date.now()), mark };
  }

  /** Returns whether the line won its `seq`. It loses to an earlier one, or by being glued to a torn line. */
  async #append(content: Draft<Event> & Partial<Commit<Event>>, remote?: RemoteJournal<Event>): Promise<boolean> {
    const commit = { ...this.#envelope(), ...content };
    // Before, in case we are killed right after the append. After, in case a reader has looked in between.
    const announce = () => this.#model.announce(commit, this.state, this.folder);
    try {
      if (this.position.seq === 0 || content.recovery) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      announce();
      if (!remote) await this.journal.append(commit);
      else {
        const { events, advice } = this.#model.repeatable(commit.events, commit.id);
        await remote.append({ ...commit, events }, advice);
      }
    } catch (error) {
      throw isBridgeError(error) ? error : cannotWrite(this.folder, error);
    }
    let hasWon = false;
    await this.#catchUp(({ id }) => {
      hasWon ||= id === commit.id;
    }).catch((error) => {
      throw mayBeStored(error);
    });
    announce();
    return hasWon;
  }

  /**
   * Puts all that is still known back into the journal. The damaged bytes stay where they are. It is one commit, so
   * that neither a kill nor another writer can come between the board and its archive.
   */
  async #recover({ description, lost }: { description: string; lost: number }): Promise<void> {
    const rescued: ArchiveRecord[] = [];
    for (const shelf of this.shelves) {
      for (const [key, value] of await this.shelf(shelf)) rescued.push({ shelf, key, value });
    }
    const copy = this.#model.import(structuredClone(this.#model.export(this.state)));
    this.#model.skipIds(copy, lost, this.#replica.chain.mark);

    const recovery = { reason: description, state: this.#model.export(copy) };
    if (!(await this.#append({ actor: { name: SYSTEM }, events: [], recovery, rescued }))) return;
    const { snapshotPath } = this.#replica;
    if (readDerived(snapshotPath) === "unreadable") renameSync(snapshotPath, `${snapshotPath}.${uniqueId()}.damaged`);
    this.#warn(`${this.#describe(description)} A recovery entry now restates the board.`);
  }

  #describe(damage: string): string {
    return `The journal ${this.journal.path} is damaged: ${damage}.`;
  }

  /** Also after a command that changed nothing: its answer may rest on a line that another writer has yet to sync. */
  async #sync({ hasAppended = true } = {}): Promise<void> {
    if (this.position.seq === 0) return;
    try {
      await this.journal.sync({ isNew: !this.#hasSyncedFolder() });
    } catch (error) {
      throw !hasAppended && isDenied(error) ? cannotWrite(this.folder, error) : mayBeStored(error);
    }
  }

  /** `head` is first written after a sync, so without it the journal's own name may not be on disk yet. */
  #hasSyncedFolder(): boolean {
    return !this.metDamage && lstatSync(join(this.folder, "head"), { throwIfNoEntry: false }) !== undefined;
  }

  async #save(): Promise<void> {
    if (this.position.seq === 0) return;
    this.#replica.markSynced();
    // A writer that went without the lock may have renamed a newer board.json just before ours, so look again.
    for (let round = 0; round < 3 && this.#replica.isWorthSaving; round++) {
      if (round > 0) await this.#sync();
      await this.#replica.save();
      await this.#replica.catchUp();
    }
  }
}
