import stringWidth from "string-width";
import { Controls } from "./controls.ts";
import { LARGEST, Screen, type Size } from "./screen.ts";
import { Transcript } from "./transcript.ts";

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what a capture is made of
const SEQUENCE = /\x1b\[[ -?]{0,256}[@-~]/y;
/** A title, a link or a picture. A line break ends it too, or a stray one would swallow all that follows. */
const STRING_BODY = /[^\x07\x1b\n]*/y;
const ESCAPE = /\x1b([ -/]{0,4}[0-~])?/y;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above
/** What takes one place on the screen: a character with its accents, or a joined emoji. */
const GLYPH = /.(?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{Extended_Pictographic}){0,12}/suy;
const BANNER = /Script (started|done) on [^\n]{0,4000}\n/y;
/** No token is longer, so this much is held back until it is known how a chunk goes on. */
const LONGEST_TOKEN = 4096;
const FIRST_ACCENT = 0x300;
const MAX_KNOWN_WIDTHS = 50_000;

/** No line wraps, and the screen grows as far down as a program goes. */
const UNKNOWN_SIZE: Size = { columns: LARGEST.columns, rows: 24 };

/** Plays a capture on a screen, chunk by chunk, and emits the lines that a person would have read there. */
export class Player {
  readonly #transcript: Transcript;
  readonly #screen: Screen;
  readonly #controls: Controls;
  readonly #widths = new Map<string, number>();
  #rest = "";
  #isInString = false;
  #restStartsLine = true;

  /** `opening` is the start of the file, for when the playing starts later. */
  constructor(emit: (line: string) => void, opening?: string) {
    this.#transcript = new Transcript(emit);
    this.#screen = new Screen(UNKNOWN_SIZE, this.#transcript);
    this.#controls = new Controls(this.#screen);
    if (opening === undefined) return;
    this.#banner(opening, 0);
    // By then a terminal has long been full, and new lines come at the bottom.
    this.#screen.moveTo(0, LARGEST.rows);
  }

  write(chunk: string): void {
    this.#play(this.#rest + chunk, LONGEST_TOKEN);
  }

  end(): void {
    // A capture that is still being written may stop inside a sequence.
    // biome-ignore lint/suspicious/noControlCharactersInRegex: see above
    this.#play(this.#rest.replace(/\x1b\[[ -?]*$/, ""), 0);
    this.#screen.clear();
    this.#transcript.end();
  }

  #play(text: string, held: number): void {
    let at = 0;
    while (at < text.length - held) {
      const code = text.charCodeAt(at);
      const afterBanner = code === 0x53 && this.#banner(text, at);
      if (afterBanner) at = afterBanner;
      else if (this.#isInString) at = this.#skipString(text, at);
      else if (code === 0x1b) at = this.#escape(text, at);
      else if (code < 0x20 || (code >= 0x7f && code < 0xa0)) this.#controls.character(text.charAt(at++));
      else if (code < 0x7f && !(text.charCodeAt(at + 1) >= FIRST_ACCENT)) this.#screen.put(text.charCodeAt(at++));
      else at = this.#glyph(text, at);
    }
    if (at > 0) this.#restStartsLine = text[at - 1] === "\n";
    this.#rest = text.slice(at);
  }

  #escape(text: string, at: number): number {
    const end = endOf(SEQUENCE, text, at);
    if (end > 0) {
      this.#controls.sequence(text.slice(at + 2, end - 1), text.charAt(end - 1));
      return end;
    }
    const letter = text.slice(at + 1, endOf(ESCAPE, text, at));
    if (/^[\]PX^_k]$/.test(letter)) this.#isInString = true;
    else this.#controls.escape(letter);
    return at + 1 + letter.length;
  }

  #skipString(text: string, at: number): number {
    const end = endOf(STRING_BODY, text, at);
    this.#isInString = end === text.length;
    return end;
  }

  #glyph(text: string, at: number): number {
    const glyph = text.slice(at, endOf(GLYPH, text, at));
    let width = this.#widths.get(glyph);
    if (width === undefined) {
      width = Math.min(stringWidth(glyph), 2);
      if (this.#widths.size < MAX_KNOWN_WIDTHS) this.#widths.set(glyph, width);
    }
    if (width > 0) this.#screen.put(glyph.length > 1 ? glyph : (glyph === "\u00a0" ? " " : glyph).charCodeAt(0), width);
    return at + glyph.length;
  }

  /** The lines that `script` itself writes. The first has the terminal's size, and the last the exit code. */
  #banner(text: string, at: number): number | undefined {
    const line = (at === 0 ? this.#restStartsLine : text[at - 1] === "\n") && text.slice(at, endOf(BANNER, text, at));
    if (!line) return undefined;
    if (line.startsWith("Script done")) {
      this.#screen.reset();
      this.#transcript.add(line.trimEnd());
      return at + line.length;
    }
    const [, columns, rows] = / COLUMNS="([1-9]\d+)" LINES="([1-9]\d*)"/.exec(line) ?? [];
    const size = { columns: Math.min(Number(columns), LARGEST.columns), rows: Math.min(Number(rows), LARGEST.rows) };
    this.#screen.reset(columns ? size : UNKNOWN_SIZE);
    this.#controls.isPlain = !columns;
    return at + line.length;
  }
}

/** Where a sticky pattern's match ends, or 0 without one. Unlike `exec`, this makes no garbage. */
function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  pattern.test(text);
  return pattern.lastIndex;
}
