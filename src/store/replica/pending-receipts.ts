import { readdirSync, readFileSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import {
  CREATE,
  ensurePlainFolder,
  isPlainFolder,
  OVERWRITE,
  READ,
  replaceFile,
  withPlainFile,
} from "../../system/files.ts";
import type { Commit, Position } from "../journal/format.ts";
import { newestFirst } from "../journal/history.ts";
import type { Journal } from "../journal/journal.ts";
import { lineOf } from "../journal/line.ts";

/** Every command applies them all, and a machine that is offline only adds to them. */
const MAX_NOTES = 2000;

/** Receipts and the like that wait on a replica to be passed on. Each is a commit, in a file, that has no place yet. */
export class PendingReceipts<Event> {
  readonly #folder: string;
  readonly #journal: Journal<Event>;
  /** Written after each note, for the follower to watch. */
  readonly bell: string;

  constructor(dataFolder: string, journal: Journal<Event>) {
    this.#folder = join(dataFolder, "notes");
    this.#journal = journal;
    this.bell = join(dataFolder, "notes.bell");
  }

  /** Oldest first. */
  read(): { name: string; note: Commit<Event> }[] {
    return this.#files().flatMap(({ name, note }) => (note ? { name, note } : []));
  }

  /** The names of those that cannot be read. What they were receipts for is told again. */
  damaged(): string[] {
    return this.#files().flatMap(({ name, note }) => (note ? [] : name));
  }

  #files(): { name: string; note?: Commit<Event> }[] {
    return this.#names().flatMap((name) => {
      try {
        const line = withPlainFile(join(this.#folder, name), READ, (fd) => readFileSync(fd));
        return { name, note: this.#journal.parse(line) };
      } catch (error) {
        // One that is gone has just been passed on.
        if (systemCodeOf(error) !== "ENOENT") noteFault("reading a receipt that waits for the team", error);
        return [];
      }
    });
  }

  add(note: Commit<Event>): void {
    const names = this.#names();
    if (names.length >= MAX_NOTES) throw new Error(`${MAX_NOTES} receipts wait for the follower already`);
    ensurePlainFolder(this.#folder);
    // Not by the clock, which may be set back.
    const number = String(Number.parseInt(names.at(-1) ?? "0", 10) + 1).padStart(12, "0");
    const path = join(this.#folder, `${number}-${note.id}`);
    replaceFile(path, (temporary) => withPlainFile(temporary, CREATE, (fd) => writeSync(fd, lineOf(note))));
    withPlainFile(this.bell, OVERWRITE, (fd) => writeSync(fd, "\n"));
  }

  /** Another process may be passing it on too, or have died before it could remove it. */
  async isStored({ id, asOf = 0 }: Commit<Event>, head: Position): Promise<boolean> {
    for await (const commit of newestFirst(this.#journal, head, () => {})) {
      if (commit.id === id || commit.seq <= asOf) return commit.id === id;
    }
    return false;
  }

  remove(name: string): void {
    rmSync(join(this.#folder, name), { force: true });
  }

  #names(): string[] {
    const names = isPlainFolder(this.#folder) ? readdirSync(this.#folder) : [];
    return names.filter((name) => /^\d{12}-\w+$/.test(name)).sort();
  }
}
