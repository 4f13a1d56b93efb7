import { lstatSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { BridgeError, isBridgeError } from "../base/errors.ts";
import { noteFault } from "../base/faults.ts";
import { SYSTEM } from "../base/names.ts";
import { isoTime } from "../base/time.ts";
import type { Actor } from "../board/model/task.ts";
import { sleep, uniqueId } from "../system/files.ts";
import type { Damage } from "./journal/chain.ts";
import { readDerived } from "./journal/derived-file.ts";
import { cannotWrite, damageIn, isDenied, mayBeStored, notApplied, unreadableDraft } from "./journal/failures.ts";
import { type ArchiveRecord, type Commit, FORMAT, type Model } from "./journal/format.ts";
import type { RemoteJournal } from "./remote/journal.ts";
import type { PendingReceipts } from "./replica/pending-receipts.ts";
import type { Replica } from "./replica/replica.ts";

/** What a writer wants to store, worked out from the state as it stands. It may be asked for more than once. */
export interface Draft<Event> {
  actor: Actor;
  events: Event[];
  erased?: Commit<Event>["erased"];
}

/** Some writer wins every round, so only a file system that loses appends can use these up. */
const MAX_ROUNDS = 300;

/** The steps of one write. See docs/storage.md for why each is there. */
export class Writer<State, Event> {
  readonly #replica: Replica<State, Event>;
  readonly #model: Model<State, Event>;
  readonly #warn: (message: string) => void;
  /** In a team, this settles which commit comes next, and not the file. */
  readonly #remote: RemoteJournal<Event> | undefined;

  constructor(
    replica: Replica<State, Event>,
    model: Model<State, Event>,
    warn: (message: string) => void,
    remote?: RemoteJournal<Event>,
  ) {
    this.#replica = replica;
    this.#model = model;
    this.#warn = warn;
    this.#remote = remote;
  }

  async appendUntilWon<D extends Draft<Event>>(
    decide: () => D | Promise<D>,
    extra?: Partial<Commit<Event>>,
  ): Promise<D> {
    const replica = this.#replica;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      if (this.#remote) await this.#remote.catchUp(replica, (commit) => this.#announce(commit));
      else replica.catchUp();
      if (replica.chain.damage) {
        await this.#recover(replica.chain.damage);
        continue;
      }
      const draft = await decide();
      if (replica.chain.damage) continue;
      const { actor, events, erased } = draft;
      const isEmpty = events.length === 0 && !erased;
      if (!isEmpty) this.refuseUnreadable(draft);
      if (isEmpty || (await this.#append({ ...extra, actor, events, erased }))) return draft;
      await sleep(Math.random() * Math.min(round * 4, 50));
    }
    const [cause, next] = this.#remote
      ? ["Other machines keep writing first", "Repeat it once the team is less busy."]
      : [
          `Entries appended to ${replica.journal.path} do not stay there`,
          "Keep AGENTBRIDGE_HOME on a local disk, not in a network or synced folder.",
        ];
    throw new BridgeError("STORE_UNAVAILABLE", `${cause}. Nothing was stored.`, next);
  }

  async passOn(notes: PendingReceipts<Event>): Promise<void> {
    for (const { name, note } of notes.read()) {
      const { id, asOf, actor, events } = note;
      const decide = async () => ({
        actor,
        events: (await notes.isStored(note, this.#replica.chain.position)) ? [] : events,
      });
      await this.appendUntilWon(decide, { id, asOf }).catch((error) => {
        if (error.code !== "MAYBE_STORED") throw error;
        // That is only the note. The caller's own change has not been sent yet.
        throw new BridgeError(
          "STORE_UNAVAILABLE",
          "The team has stopped answering. Nothing was stored.",
          "Repeat it later.",
        );
      });
      notes.remove(name);
    }
    for (const name of notes.damaged()) {
      noteFault("passing a receipt on to the team", new Error(`notes/${name} is damaged`));
      notes.remove(name);
    }
  }

  /** Readers would skip its line, and in a team that would stop every replica. */
  refuseUnreadable({ actor, events }: Draft<Event>): void {
    if (!this.#model.readCommit(JSON.parse(JSON.stringify({ actor, events })))) throw unreadableDraft();
  }

  envelope(): Omit<Commit<Event>, "actor" | "events"> {
    const { chain, headSeq, state } = this.#replica;
    const seq = Math.max(chain.position.seq, headSeq) + 1;
    return {
      v: FORMAT,
      seq,
      id: uniqueId(),
      prev: chain.position.id,
      at: isoTime(Date.now()),
      mark: this.#model.mark(state),
    };
  }

  /** Also after a command that changed nothing: its answer may rest on a line that another writer has yet to sync. */
  async sync({ hasAppended = true } = {}): Promise<void> {
    const { chain, journal, folder, metDamage } = this.#replica;
    if (chain.position.seq === 0) return;
    try {
      // `head` is first written after a sync, so without it the journal's own name may not be on disk yet.
      await journal.sync({ isNew: metDamage || !lstatSync(join(folder, "head"), { throwIfNoEntry: false }) });
    } catch (error) {
      throw !hasAppended && isDenied(error) ? cannotWrite(folder, error) : mayBeStored(error);
    }
  }

  async save(): Promise<void> {
    const replica = this.#replica;
    if (replica.chain.position.seq === 0) return;
    replica.markSynced();
    // A writer that went without the lock may have renamed a newer board.json just before ours, so look again.
    for (let round = 0; round < 3 && replica.isWorthSaving; round++) {
      if (round > 0) await this.sync();
      replica.save();
      replica.catchUp();
    }
  }

  /** Returns whether the line won its `seq`. It loses to an earlier one, or by being glued to a torn line. */
  async #append(content: Draft<Event> & Partial<Commit<Event>>): Promise<boolean> {
    const replica = this.#replica;
    const commit = { ...this.envelope(), ...content };
    let isWithTeam = false;
    try {
      if (commit.prev === null || commit.recovery) mkdirSync(replica.folder, { recursive: true, mode: 0o700 });
      // Before, in case we are killed right after the append. After, in case a reader has looked in between.
      this.#announce(commit);
      if (this.#remote) {
        const { events, advice } = this.#model.repeatable(commit.events, commit.id);
        isWithTeam = await this.#remote.append({ ...commit, events }, advice);
      } else await replica.journal.append(commit);
    } catch (error) {
      throw isBridgeError(error) ? error : cannotWrite(replica.folder, error);
    }
    let hasWon = false;
    try {
      replica.catchUp(({ id }) => {
        hasWon ||= id === commit.id;
      });
    } catch (error) {
      throw mayBeStored(error);
    }
    if (replica.unapplied?.id === commit.id) throw notApplied(replica.unapplied.error);
    if (isWithTeam && !hasWon) throw mayBeStored("this replica has another entry in its place");
    this.#announce(commit);
    return hasWon;
  }

  #announce(commit: Commit<Event>): void {
    this.#model.announce(commit, this.#replica.state, this.#replica.folder);
  }

  /**
   * Puts all that is still known back into the journal. The damaged bytes stay where they are. It is one commit, so
   * that neither a kill nor another writer can come between the board and its archive.
   */
  async #recover(damage: Damage): Promise<void> {
    const replica = this.#replica;
    const rescued: ArchiveRecord[] = [];
    for (const shard of replica.archive.shards) {
      for (const [key, value] of replica.archive.read(shard)) rescued.push({ shelf: shard, key, value });
    }
    const copy = this.#model.import(structuredClone(this.#model.export(replica.state)));
    this.#model.skipIds(copy, damage.lost, replica.chain.mark);

    const recovery = { reason: damage.description, state: this.#model.export(copy) };
    if (!(await this.#append({ actor: { name: SYSTEM }, events: [], recovery, rescued }))) return;
    const { snapshotPath, journal } = replica;
    if (readDerived(snapshotPath) === "unreadable") renameSync(snapshotPath, `${snapshotPath}.${uniqueId()}.damaged`);
    this.#warn(`${damageIn(journal.path, damage)} A recovery entry now restates the board.`);
  }
}
