import { existsSync, lstatSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { BridgeError, isBridgeError, messageOf } from "../board/errors.ts";
import { type Actor, SYSTEM } from "../board/task.ts";
import { isoTime } from "../board/time.ts";
import { readDerived } from "./derived-file.ts";
import { cannotRead, cannotWrite, isDenied, mayBeStored } from "./failures.ts";
import { sleep, uniqueId } from "./files.ts";
import { type ArchiveRecord, type Commit, FORMAT, type Model, type Position } from "./format.ts";
import type { Journal } from "./journal.ts";
import { Replica } from "./replica.ts";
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
  readonly #replica: Replica<State, Event>;
  readonly #warn: (message: string) => void;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(folder: string, model: Model<State, Event>, warn: (message: string) => void) {
    this.folder = folder;
    this.#model = model;
    this.#replica = new Replica(folder, model);
    this.#warn = warn;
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

  get shelves(): string[] {
    return this.#replica.archive.shelves;
  }

  hasFolder(): boolean {
    return existsSync(this.folder);
  }

  /** Catches up with the journal. Takes no lock, and works without write access. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#catchUp();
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
      const unlock = await tryLock(this.#replica.snapshotPath, LOCK);
      try {
        const draft = await this.#appendUntilWon(decide);
        await this.#sync({ hasAppended: draft.events.length > 0 });
        await this.#save().catch((error) => this.#warn(`Stored, but board.json is behind: ${messageOf(error)}`));
        return draft;
      } finally {
        unlock?.();
      }
    });
  }

  /** Lets a reader mend derived files that it found old or damaged, if it happens to have write access. */
  mend(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#replica.isWorthSaving) return;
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

  async #catchUp(onCommit?: (commit: Commit<Event>) => void): Promise<void> {
    try {
      await this.#replica.catchUp(onCommit);
    } catch (error) {
      throw isBridgeError(error) ? error : cannotRead(this.journal.path, error);
    }
  }

  async #appendUntilWon<D extends Draft<Event>>(decide: () => D | Promise<D>): Promise<D> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      await this.#catchUp();
      if (this.#replica.chain.damage) {
        await this.#recover(this.#replica.chain.damage);
        continue;
      }
      const draft = await decide();
      if (this.#replica.chain.damage) continue;
      if (draft.events.length === 0 || (await this.#append({ actor: draft.actor, events: draft.events }))) return draft;
      await sleep(Math.random() * Math.min(round * 4, 50));
    }
    throw new BridgeError(
      "STORE_UNAVAILABLE",
      `Entries appended to ${this.journal.path} do not stay there. Nothing was stored.`,
      "Keep AGENTBRIDGE_HOME on a local disk, not in a network or synced folder.",
    );
  }

  /** Returns whether the line won its `seq`. It loses to an earlier one, or by being glued to a torn line. */
  async #append(content: Pick<Commit<Event>, "actor" | "events" | "recovery" | "rescued">): Promise<boolean> {
    const seq = Math.max(this.position.seq, this.#replica.headSeq) + 1;
    const mark = this.#model.mark(this.state);
    const commit = {
      v: FORMAT,
      seq,
      id: uniqueId(),
      prev: this.position.id,
      at: isoTime(Date.now()),
      mark,
      ...content,
    };
    // Before, in case we are killed right after the append. After, in case a reader has looked in between.
    const announce = () => this.#model.announce(commit, this.state, this.folder);
    try {
      if (this.position.seq === 0 || content.recovery) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      announce();
      await this.journal.append(commit);
    } catch (error) {
      throw cannotWrite(this.folder, error);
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
