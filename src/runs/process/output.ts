import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import type { ProcessSpec } from "../../hosts/launch/launcher.ts";
import { withoutDeltas } from "../../secrets/deltas.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import { unframed } from "./frames.ts";
import type { RunFiles } from "./run-files.ts";
import type { Output } from "./supervise.ts";

/** A longer line is no event that we need, and keeping it would let one endless line fill the memory. */
const MAX_LINE_CHARACTERS = 4 * 1024 * 1024;
export const TAIL_CHARACTERS = 2000;
/** More than is ever shown, so that no secret is cut in half before it is looked for. */
export const KEPT_CHARACTERS = 16_000;

/** Takes a process's output: all of it into the log, and its lines to the launcher. */
export class ProcessOutput implements Output {
  #tail = "";
  readonly #redactor: Redactor;
  readonly #streams: Record<"stdout" | "stderr", (chunk?: Buffer) => void>;

  constructor(spec: ProcessSpec, files: Pick<RunFiles, "logStream" | "redactor">) {
    const { onMessage, onText, onComplaint, isPrivate } = spec;
    this.#redactor = files.redactor;
    const keep = (text = "") => {
      this.#tail = (this.#tail + text.slice(-KEPT_CHARACTERS)).slice(-KEPT_CHARACTERS);
    };
    const log = onMessage ? withoutDeltas(files.logStream()) : files.logStream();
    const readMessage = (line: string) => {
      let isLogged = isPrivate !== undefined;
      try {
        const message = JSON.parse(line);
        if (typeof message !== "object" || message === null) return;
        isLogged &&= !isPrivate?.(message);
        onMessage?.(message);
      } catch {
        keep(`${line}\n`);
      } finally {
        if (isLogged) log(`${line}\n`);
      }
    };
    // Only a whole line can be told to be private.
    const readers = isPrivate ? [lines(readMessage), (text?: string) => text ?? log()] : [log, lines(readMessage)];
    const passOn = (text?: string) => text && onText?.(text);
    const stdout = decoded(onMessage ? [...readers, passOn] : [log, keep, passOn]);
    this.#streams = {
      stdout: spec.isFramed ? unframed(stdout) : stdout,
      stderr: decoded([files.logStream(), keep, ...(onComplaint ? [lines(onComplaint)] : [])]),
    };
  }

  /** Redacted here, because a launcher cuts its message out of it. */
  get tail(): string {
    return this.#redactor.without(stripVTControlCharacters(this.#tail));
  }

  take(stream: "stdout" | "stderr", chunk: Buffer): void {
    this.#streams[stream](chunk);
  }

  finish(): void {
    this.#streams.stdout();
    this.#streams.stderr();
  }
}

/** Each reader gets the text as it comes, and `undefined` at the end. */
function decoded(readers: ((text?: string) => unknown)[]): (chunk?: Buffer) => void {
  const decoder = new StringDecoder();
  return (chunk) => {
    const text = chunk && decoder.write(chunk);
    for (const read of readers) read(text);
  };
}

function lines(take: (line: string) => void): (text?: string) => void {
  let line: string | undefined = "";
  return (text = "\n") => {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) {
        if (line) take(line);
        line = "";
      }
      line = line === undefined || line.length + part.length > MAX_LINE_CHARACTERS ? undefined : line + part;
    }
  };
}
