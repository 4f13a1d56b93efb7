import { closeSync, type Stats, writeFileSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { shorten } from "../../base/text.ts";
import { isRunId, type Route, type RunErrorCode } from "../../board/model/run.ts";
import type { AgentEvent } from "../../hosts/launch/launcher.ts";
import { Redactor } from "../../secrets/redactor.ts";
import type { Settings } from "../../settings/config.ts";
import { CREATE, ensurePlainFolder, isPlainFolder, openPlainFile, READ, withPlainFile } from "../../system/files.ts";
import { ScratchFiles } from "./scratch-files.ts";

export const LOG = "output.log";
export const EVENTS = "events.jsonl";

/** What a run shows of itself while it goes, the same for every agent. */
export type RunProgress =
  | ({ type: "start"; runId: string; attempt: number } & Route)
  | Exclude<AgentEvent, { type: "answer" }>
  | { type: "repair"; message: string }
  | { type: "fallback"; from: string; to: string; code: RunErrorCode; message: string }
  | { type: "truncated" };

const MEGABYTE = 1024 * 1024;
const MAX_EVENT_BYTES = 64 * MEGABYTE;
const MAX_DETAIL_CHARACTERS = 4000;
/** So that a reader of the events never has to hold a long line. */
const MAX_PIECE_CHARACTERS = 64 * 1024;

export function runsFolder(dataFolder: string): string {
  return join(dataFolder, "runs");
}

export function logPathOf(dataFolder: string, runId: string): string {
  return join(runsFolder(dataFolder), runId, LOG);
}

/** Undefined if there is none, or a symlink is in its place. */
export function folderOfRun(dataFolder: string, id: string): string | undefined {
  const folder = join(runsFolder(dataFolder), id);
  return isRunId(id) && [runsFolder(dataFolder), folder].every(isPlainFolder) ? folder : undefined;
}

export function openRunFile(dataFolder: string, id: string, name: string): { fd: number; stats: Stats } | undefined {
  const folder = folderOfRun(dataFolder, id);
  try {
    return folder && /^\w[\w.-]*$/.test(name) ? openPlainFile(join(folder, name), READ) : undefined;
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Makes a folder under `runs/`, through no symlink. */
export function makeRunFolder(dataFolder: string, name: string): string {
  const folder = join(runsFolder(dataFolder), name);
  for (const path of [dirname(folder), folder]) ensurePlainFolder(path);
  return folder;
}

/** What one run writes: its log, events and artifacts in the data folder, and its hosts' files out of agents' reach. */
export class RunFiles {
  readonly redactor = new Redactor();
  readonly #folder: string;
  readonly #scratch: ScratchFiles;
  readonly #log: BoundedFile;
  readonly #events: BoundedFile;
  #speech: { type: "text" | "thinking"; redact: (piece?: string) => string } | undefined;

  constructor(runId: string, { paths, config }: Settings) {
    this.#folder = makeRunFolder(paths.data, runId);
    this.#scratch = new ScratchFiles(paths, runId);
    const { maxLogMegabytes } = config.runs;
    const notice = `\n[The log ends at ${maxLogMegabytes} MiB (runs.maxLogMegabytes).]\n`;
    this.#log = new BoundedFile(join(this.#folder, LOG), maxLogMegabytes * MEGABYTE, notice);
    this.#events = new BoundedFile(join(this.#folder, EVENTS), MAX_EVENT_BYTES, '{"type":"truncated"}\n');
  }

  /** The writer for one stream of output. Called with nothing, it writes what it has held back. */
  logStream(): (piece?: string) => void {
    const redact = this.redactor.stream();
    return (piece) => void (this.#log.isFull || this.#log.write(redact(piece)));
  }

  report(event: RunProgress): void {
    if (this.#events.isFull) return;
    if (this.#speech?.type !== event.type) this.#endSpeech();
    if (event.type === "text" || event.type === "thinking") {
      this.#speech ??= { type: event.type, redact: this.redactor.stream() };
      this.#say(event.type, this.#speech.redact(event.text));
      return;
    }
    const trim = (_: string, value: unknown) =>
      typeof value === "string" ? shorten(this.redactor.without(value), MAX_DETAIL_CHARACTERS) : value;
    const line = JSON.stringify(event, trim);
    this.#events.write(
      `${line.length > MAX_PIECE_CHARACTERS ? JSON.stringify({ ...event, input: null }, trim) : line}\n`,
    );
  }

  /** Returns its path. */
  artifact(name: string, content: Buffer): string {
    const path = join(this.#folder, name);
    withPlainFile(path, CREATE, (fd) => writeFileSync(fd, content));
    return path;
  }

  scratchFile(name: string, content: Buffer | string): string {
    return this.#scratch.write(name, content);
  }

  endLaunch(): void {
    this.#endSpeech();
    this.#scratch.remove();
  }

  close(): void {
    this.#log.close();
    this.#events.close();
  }

  #endSpeech(): void {
    if (this.#speech) this.#say(this.#speech.type, this.#speech.redact());
    this.#speech = undefined;
  }

  #say(type: string, text: string): void {
    for (let at = 0; at < text.length; ) {
      const piece = text.slice(at, at + MAX_PIECE_CHARACTERS).replace(/(?<=.)[\ud800-\udbff]$/s, "");
      this.#events.write(`${JSON.stringify({ type, text: piece })}\n`);
      at += piece.length;
    }
  }
}

class BoundedFile {
  readonly #fd: number;
  readonly #lastWords: string;
  #room: number;

  constructor(path: string, maxBytes: number, lastWords: string) {
    this.#fd = openPlainFile(path, CREATE).fd;
    this.#room = maxBytes;
    this.#lastWords = lastWords;
  }

  get isFull(): boolean {
    return this.#room <= 0;
  }

  write(text: string): void {
    if (this.isFull || text === "") return;
    try {
      this.#room -= writeSync(this.#fd, text);
      if (this.isFull) writeSync(this.#fd, this.#lastWords);
    } catch (error) {
      // A full disk costs the log, not the run.
      noteFault("writing the log of a run", error);
    }
  }

  close(): void {
    this.#room = 0;
    closeSync(this.#fd);
  }
}
