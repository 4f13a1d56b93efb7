import { existsSync } from "node:fs";
import { messageOf } from "../base/errors.ts";
import { noteFault } from "../base/faults.ts";
import { SYSTEM } from "../base/names.ts";
import { tryBriefLock } from "../system/brief-lock.ts";
import type { Watcher } from "../system/watch.ts";
import { damageIn, isDenied } from "./journal/failures.ts";
import type { Model, Position } from "./journal/format.ts";
import type { Journal } from "./journal/journal.ts";
import type { RemoteJournal } from "./remote/journal.ts";
import type { PendingReceipts } from "./replica/pending-receipts.ts";
import type { Replica } from "./replica/replica.ts";
import { View } from "./replica/view.ts";
import { type Draft, Writer } from "./writer.ts";

/** A holder that is paused or dead delays others by no more than this. */
const LOCK = { waitMs: 250, staleMs: 2000 };

/** One process's access to the board. Its reads and writes take turns. */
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

  get notes(): PendingReceipts<Event> {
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
    return this.#replica.metDamage;
  }

  /** Whether the journal is damaged as things stand. */
  get isDamaged(): boolean {
    return this.#replica.chain.damage !== undefined;
  }

  get shards(): string[] {
    return this.#replica.archive.shards;
  }

  hasFolder(): boolean {
    return existsSync(this.folder);
  }

  /** Catches up with the journal. Takes no lock, and works without write access. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      this.#view.withNotes();
      const { damage } = this.#replica.chain;
      if (damage) this.#warn(`${damageIn(this.journal.path, damage)} All that can be read is still served.`);
    });
  }

  /** Checks every line of the journal, and restates a board of its own if one is damaged. */
  async verify(): Promise<void> {
    await this.#inTurn(async () => {
      this.#view.withoutNotes();
      this.#replica.verify();
    });
    if (this.isDamaged && !this.isShared) await this.commit(() => ({ actor: { name: SYSTEM }, events: [] }));
    await this.mend();
    await this.refresh();
  }

  /** One file of the archive. Safe inside `commit`'s `decide`. */
  async shard(name: string): Promise<Map<string, unknown>> {
    return this.#replica.archive.read(name);
  }

  /** For a command that goes through more than fits into memory. Whatever it holds of the old state is of no more use. */
  unload(): Promise<void> {
    return this.#inTurn(async () => this.#view.unload());
  }

  /**
   * Stores what `decide` gives, durably and exactly once, or throws. Returns the draft that was stored. For as long as
   * `goesOn` says so of a draft that is in the journal, another commit follows it, and all share one sync.
   */
  commit<D extends Draft<Event>>(decide: () => D | Promise<D>, goesOn?: (stored: D) => boolean): Promise<D> {
    return this.#inTurn(async () => {
      this.#view.withoutNotes();
      if (goesOn) this.#replica.writesSeries = true;
      const remote = this.isShared ? (this.remote ?? (await this.openRemote())) : undefined;
      const unlock = await tryBriefLock(this.#replica.snapshotPath, LOCK);
      try {
        const writer = this.#writer(remote);
        if (remote) await writer.passOn(this.notes);
        let draft = await writer.appendUntilWon(decide);
        while (goesOn?.(draft)) draft = await writer.appendUntilWon(decide);
        await writer.sync({ hasAppended: draft.events.length > 0 });
        await writer.save().catch((error) => this.#warn(`Stored, but board.json is behind: ${messageOf(error)}`));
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
      this.#view.withNotes();
      const draft = await decide();
      if (draft.events.length === 0) return draft;
      const writer = this.#writer();
      writer.refuseUnreadable(draft);
      const note = { ...writer.envelope(), asOf: this.position.seq, actor: draft.actor, events: draft.events };
      this.notes.add(note);
      this.#view.withNotes();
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
      const writer = this.#writer();
      await writer
        .sync()
        .then(() => writer.save())
        .catch((error) => {
          // A reader in a sandbox is expected to have no write access.
          if (!isDenied(error)) noteFault("mending board.json", error);
        });
    });
  }

  async watch(): Promise<Watcher> {
    const { watchFile } = await import("../system/watch.ts");
    return watchFile(this.journal.path);
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    // The caller gets the error.
    this.#queue = result.catch(() => {});
    return result;
  }

  #writer(remote?: RemoteJournal<Event>): Writer<State, Event> {
    return new Writer(this.#replica, this.#model, this.#warn, remote);
  }
}
