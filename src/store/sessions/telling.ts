// A hook prints its news first and records that afterwards. These files keep a session's other hooks from printing the
// same in between, and show the next hook that one has died there.

import { readSync, writeSync } from "node:fs";
import { MINUTE, SECOND } from "../../base/time.ts";
import { isRunning, pidSpace } from "../../platform/process.ts";
import { CREATE, READ, sleep } from "../../system/files.ts";
import { SessionFiles, stemOf } from "./session-files.ts";

/** Hosts end a hook after this long, so an older file is one that was left behind. */
const ABANDONED_AFTER = 10 * SECOND;
/** A file that is still empty after this long is of a hook that was killed just as it had made it. */
const SIGNED_WITHIN = SECOND;
/** The host's turn stands still meanwhile. News that a hook gives up on is left to the next. */
const PATIENCE = 3 * SECOND;
/** While the journal cannot be written, the same news would otherwise come at every tool call. */
const PAUSE_AFTER_FAILURE = MINUTE;

/** One hook's exclusive right to tell its session the news. */
export class Telling {
  readonly #files: SessionFiles;
  readonly #file: string;
  readonly #failure: string;
  #isOurs = false;
  /** A hook has died before its end. Hosts drop the output of such a hook, whatever it has recorded. */
  wasCutShort = false;

  constructor(dataFolder: string, session: string) {
    this.#files = new SessionFiles(dataFolder);
    this.#file = `${stemOf(session)}.telling`;
    this.#failure = `${stemOf(session)}.unrecorded`;
  }

  /** Whether a hook has begun to tell, and has not finished. */
  get isUnderWay(): boolean {
    return this.#files.timeOf(this.#file) !== undefined;
  }

  /** `unrecordable` means that what is told now will probably not be recorded. */
  async begin(): Promise<"ours" | "busy" | "unrecordable"> {
    const deadline = process.uptime() + PATIENCE / SECOND;
    const holder = `${process.pid} ${pidSpace()}`;
    for (let refusals = 0; refusals < 3; ) {
      this.#isOurs = this.#files.use(this.#file, CREATE, (fd) => writeSync(fd, holder));
      if (this.#isOurs)
        return isWithin(this.#files.timeOf(this.#failure), PAUSE_AFTER_FAILURE) ? "unrecordable" : "ours";
      const since = this.#files.timeOf(this.#file);
      if (isWithin(since, ABANDONED_AFTER) && !this.#hasHolderExited(since)) {
        if (process.uptime() > deadline) return "busy";
        await sleep(5);
        continue;
      }
      refusals++;
      // Its holder may have finished and exited since we looked.
      if (since === undefined || since !== this.#files.timeOf(this.#file)) continue;
      this.wasCutShort = true;
      this.#files.remove(this.#file);
    }
    return "unrecordable";
  }

  noteOutcome(isRecorded: boolean): void {
    if (isRecorded) this.#files.remove(this.#failure);
    else this.#files.touch(this.#failure);
  }

  end(): void {
    if (this.#isOurs) this.#files.remove(this.#file);
    this.#isOurs = false;
  }

  #hasHolderExited(since: number | undefined): boolean {
    const buffer = Buffer.alloc(100);
    let length = 0;
    this.#files.use(this.#file, READ, (fd) => {
      length = readSync(fd, buffer);
    });
    if (length === 0) return !isWithin(since, SIGNED_WITHIN);
    const [pid, space] = buffer.toString("utf8", 0, length).split(" ");
    return space === pidSpace() && Number(pid) > 0 && !isRunning(Number(pid));
  }
}

function isWithin(time: number | undefined, span: number): boolean {
  return time !== undefined && Math.abs(Date.now() - time) < span;
}
