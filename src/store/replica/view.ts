import type { Model } from "../journal/format.ts";
import { membershipOf } from "./membership.ts";
import { PendingReceipts } from "./pending-receipts.ts";
import { Replica } from "./replica.ts";

/**
 * The state that a process reads: the journal's, and in a team the notes that wait on top of it. Events change the state
 * in place, so taking notes off again means reading it anew.
 */
export class View<State, Event> {
  replica: Replica<State, Event>;
  readonly notes: PendingReceipts<Event>;
  readonly #folder: string;
  readonly #model: Model<State, Event>;
  #membership: number | undefined;
  #applied: string[] = [];

  constructor(folder: string, model: Model<State, Event>) {
    this.#folder = folder;
    this.#model = model;
    this.#membership = membershipOf(folder);
    this.replica = new Replica(folder, model);
    this.notes = new PendingReceipts(folder, this.replica.journal);
  }

  get isShared(): boolean {
    return this.#membership !== undefined;
  }

  get hasNotes(): boolean {
    return this.#applied.length > 0;
  }

  withNotes(): void {
    // Before the journal: one that is passed on meanwhile is better applied twice than not at all.
    const membership = membershipOf(this.#folder);
    const waiting = membership === undefined ? [] : this.notes.read();
    const { journal, chain } = this.replica;
    const isOutdated =
      this.hasNotes &&
      (journal.stat().size !== chain.scanned || this.#applied.some((name, index) => name !== waiting[index]?.name));
    if (isOutdated || membership !== this.#membership) this.#readAnew(membership);
    else if (!this.hasNotes) this.replica.catchUp();
    for (const { name, note } of waiting.slice(this.#applied.length)) {
      this.#applied.push(name);
      this.#model.apply(this.replica.state, note, 0);
    }
  }

  /** For a writer. It need not be caught up afterwards. */
  withoutNotes(): void {
    const membership = membershipOf(this.#folder);
    if (this.hasNotes || membership !== this.#membership) this.#readAnew(membership);
  }

  /** Forgets all that has been read, and leaves the pages on disk. Nobody else in this process may be reading the state. */
  unload(): void {
    const close = this.replica.leaveOnDisk?.();
    this.#readAnew(membershipOf(this.#folder));
    close?.();
    this.withNotes();
    this.replica.leaveOnDisk?.();
  }

  /** Aside, since others in this process may be reading the state. */
  #readAnew(membership: number | undefined): void {
    const replica = new Replica(this.#folder, this.#model);
    replica.catchUp();
    [this.replica, this.#membership, this.#applied] = [replica, membership, []];
  }
}
