import { futimesSync, lstatSync, unlinkSync } from "node:fs";
import { join, sep } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { ensurePlainFolder, isPlainFolder, OVERWRITE, withPlainFile } from "../../system/files.ts";
import { isDenied } from "../journal/failures.ts";

/**
 * The small files in `sessions/`, each named for an id and a kind. They hold only what is too frequent for the journal
 * and can be lost without harm, so nothing here fails: a caller without write access is merely not seen.
 */
export class SessionFiles {
  readonly #folder: string;
  #exists: boolean | undefined;

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, "sessions");
  }

  get exists(): boolean {
    this.#exists ??= attempt(() => isPlainFolder(this.#folder)) ?? false;
    return this.#exists;
  }

  pathOf(file: string): string {
    return this.#folder + sep + file;
  }

  /** Undefined if the file is not there. */
  timeOf(file: string): number | undefined {
    return this.exists ? attempt(() => lstatSync(this.pathOf(file), { throwIfNoEntry: false })?.mtimeMs) : undefined;
  }

  /** Creates the file if need be, and sets its time. */
  touch(file: string, at = Date.now()): boolean {
    return this.use(file, OVERWRITE, (fd) => futimesSync(fd, at / 1000, at / 1000));
  }

  /** Returns whether it worked. */
  use(file: string, flags: number, work: (fd: number) => unknown): boolean {
    const done = attempt(() => {
      if (!this.#exists) ensurePlainFolder(this.#folder);
      this.#exists = true;
      withPlainFile(this.pathOf(file), flags, work);
      return true;
    });
    return done ?? false;
  }

  remove(file: string): void {
    // Looking first is several times faster than an exception.
    if (this.timeOf(file) !== undefined) attempt(() => unlinkSync(this.pathOf(file)));
  }
}

/** Ids come from the data folder too, so whatever they hold must come out as the start of one short file name. */
export function stemOf(id: string): string {
  return id.replace(/[^\w.-]/g, (character) => `%${character.charCodeAt(0).toString(36)}`).slice(0, 240);
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    // The first two are races with another process, or a board that is not there yet.
    const isExpected = ["ENOENT", "EEXIST"].includes(systemCodeOf(error) ?? "") || isDenied(error);
    if (!isExpected) noteFault("using a file in sessions/", error);
    return undefined;
  }
}
