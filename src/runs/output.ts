import { closeSync, writeSync } from "node:fs";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import type { Launcher, RunReport } from "../hosts/host.ts";
import { CREATE, ensurePlainFolder, openPlainFile } from "../store/files.ts";

const MAX_LOG_BYTES = 64 * 1024 * 1024;
/** A longer line is no event that we need, and keeping it would let one endless line fill the memory. */
const MAX_LINE_CHARACTERS = 4 * 1024 * 1024;
const TAIL_CHARACTERS = 2000;

export function logPathOf(dataFolder: string, runId: string): string {
  return join(dataFolder, "runs", runId, "output.log");
}

/** Takes a run's output: all of it into a log file, and what matters into a report. */
export class RunOutput {
  readonly report: RunReport = {};
  readonly logPath: string;
  readonly #log: number;
  readonly #read: Launcher["read"] | undefined;
  readonly #onConversation: (id: string) => void;
  readonly #decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  #loggedBytes = 0;
  #line: string | undefined = "";
  #tail = "";

  constructor(
    folders: { data: string; runId: string },
    read: Launcher["read"] | undefined,
    onConversation: (id: string) => void,
  ) {
    const runs = join(folders.data, "runs");
    ensurePlainFolder(runs);
    ensurePlainFolder(join(runs, folders.runId));
    this.logPath = logPathOf(folders.data, folders.runId);
    this.#log = openPlainFile(this.logPath, CREATE).fd;
    this.#read = read;
    this.#onConversation = onConversation;
  }

  take(stream: "stdout" | "stderr", chunk: Buffer): void {
    this.#writeLog(chunk);
    const text = this.#decoders[stream].write(chunk);
    if (stream === "stderr" || !this.#read) {
      this.#addToTail(text);
      return;
    }
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) this.#endLine();
      const isTooLong = this.#line === undefined || this.#line.length + part.length > MAX_LINE_CHARACTERS;
      this.#line = isTooLong ? undefined : this.#line + part;
    }
  }

  /** Closes the log, and returns the run's last output. */
  finish(hasExitedCleanly: boolean): string {
    this.#endLine();
    closeSync(this.#log);
    const { lastWords, error } = this.report;
    // A host that crashes reports no error in its stream. The cause is then in what it printed beside it.
    const cause = error ?? (hasExitedCleanly ? undefined : this.#tail);
    const words = [lastWords === error ? undefined : lastWords, cause].filter(Boolean).join("\n");
    return stripVTControlCharacters(words || this.#tail)
      .trim()
      .slice(-TAIL_CHARACTERS);
  }

  #endLine(): void {
    const line = this.#line;
    this.#line = "";
    if (!line) return;
    let facts: RunReport;
    try {
      facts = this.#read?.({ ...JSON.parse(line) }) ?? {};
    } catch {
      this.#addToTail(`${line}\n`);
      return;
    }
    if (facts.conversation && !this.report.conversation) this.#onConversation(facts.conversation);
    Object.assign(this.report, Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined)));
  }

  #addToTail(text: string): void {
    this.#tail = (this.#tail + text).slice(-2 * TAIL_CHARACTERS);
  }

  #writeLog(chunk: Buffer): void {
    if (this.#loggedBytes >= MAX_LOG_BYTES) return;
    this.#loggedBytes += chunk.length;
    try {
      writeSync(this.#log, chunk);
    } catch {
      // A full disk costs the log, not the run.
    }
  }
}
