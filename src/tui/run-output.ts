import { setImmediate as breathe } from "node:timers/promises";
import stripAnsi from "strip-ansi";
import { oneLine, shorten } from "../base/text.ts";
import type { Context } from "../context/context.ts";
import { followRun, type RunProgress } from "../features/runs/follow-run.ts";
import { type Paragraph, quiet } from "./parts/lines.ts";

const MAX_LINES = 1000;
const MAX_LINE_CHARACTERS = 2000;
const MAX_CHARACTERS = 100_000;
/** A long file is read without waiting, and keys must get through meanwhile. */
const BREATHE_EVERY_MS = 30;

/** The end of what a run has said and done, however long that is. */
export class RunOutput {
  readonly id: string;
  readonly lines: Paragraph[] = [];
  /** How many lines before these have been let go. */
  dropped = 0;
  /** Settles once the run has ended and all has been read, or once it is closed. */
  readonly done: Promise<void>;
  /** Says that nothing more will be written. */
  end = (): void => {};
  #characters = 0;
  #isClosed = false;
  /** The kind of text that the last line holds, if that may go on. */
  #open: string | undefined;

  constructor(context: Context, id: string, onChange: () => void) {
    this.id = id;
    const ended = new Promise<void>((resolve) => {
      this.end = resolve;
    });
    this.done = this.#read(followRun(context, id, ended), onChange);
  }

  close(): void {
    this.#isClosed = true;
    this.end();
  }

  async #read(events: AsyncIterable<RunProgress>, onChange: () => void): Promise<void> {
    let breathedAt = Date.now();
    for await (const event of events) {
      if (this.#isClosed) return;
      if (event.type === "text" || event.type === "thinking") this.#say(event.type, event.text);
      else this.#note(describe(event));
      onChange();
      if (Date.now() - breathedAt < BREATHE_EVERY_MS) continue;
      await breathe();
      breathedAt = Date.now();
    }
  }

  #say(kind: "text" | "thinking", said: unknown): void {
    if (typeof said !== "string") return;
    const pieces = said.split(/\r?\n/);
    for (const [index, piece] of pieces.entries()) {
      const isEnded = index < pieces.length - 1;
      if (piece === "" && !isEnded) break;
      let text = stripAnsi((this.#open === kind ? this.#takeBack() : "") + piece);
      for (; text.length > MAX_LINE_CHARACTERS; text = text.slice(MAX_LINE_CHARACTERS)) {
        this.#add({ text: text.slice(0, MAX_LINE_CHARACTERS), tone: kind === "text" ? undefined : "quiet" });
      }
      this.#add({ text, tone: kind === "text" ? undefined : "quiet" });
      this.#open = isEnded ? undefined : kind;
    }
  }

  #note(note: Paragraph | undefined): void {
    if (!note) return;
    this.#add({ ...note, text: oneLine(shorten(note.text, 300)), margin: quiet("● ") });
    this.#open = undefined;
  }

  #takeBack(): string {
    const text = this.lines.pop()?.text ?? "";
    this.#characters -= text.length;
    return text;
  }

  #add(line: Paragraph): void {
    this.lines.push(line);
    this.#characters += line.text.length;
    for (; this.lines.length > MAX_LINES || this.#characters > MAX_CHARACTERS; this.dropped++) {
      this.#characters -= this.lines.shift()?.text.length ?? 0;
    }
  }
}

/** Anybody may have written the file, so a field may hold anything. */
function words(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

function describe(event: RunProgress): Paragraph | undefined {
  switch (event.type) {
    case "start":
      return quiet(`${words(event.agent)} started${event.model ? ` with ${words(event.model)}` : ""}`);
    case "tool":
      return { text: `${words(event.name)} ${words(event.input)}`, tone: "busy" };
    case "tool_result":
      return event.isError ? { text: `The call failed: ${words(event.output)}`, tone: "bad" } : undefined;
    case "denied":
      return { text: `Denied: ${words(event.name)} ${words(event.input)}`, tone: "bad" };
    case "error":
      return { text: words(event.message), tone: "bad" };
    case "retry":
      return { text: `Retrying: ${words(event.message)}`, tone: "attention" };
    case "repair":
      return { text: `Repairing the answer: ${words(event.message)}`, tone: "attention" };
    case "fallback":
      return { text: `Falling back to ${words(event.to)}: ${words(event.code)}`, tone: "attention" };
    case "truncated":
      return { text: "The events end here, at 64 MiB. The log goes on.", tone: "attention" };
    default:
      return undefined;
  }
}
