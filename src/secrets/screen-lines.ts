// Secrets that a terminal spreads over several lines, none of which gives them away by itself.
import type { Redactor } from "./redactor.ts";
import { KEY_START, MARK } from "./shapes.ts";

/** A line that starts with what may be the rest of a key, which a TUI has wrapped. */
const REST_OF_WORD = /^[\s│]*((?=[\w+/.~-]*?(?:\d[a-zA-Z]|[a-zA-Z]\d|[a-z][A-Z]))[\w+/.~-]{4,}={0,2})(?![\w=])/;
/** A line of a private key whose first line has not been seen. */
const KEY_LINE = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])(?:[\w+/]{64}|[\w+/]{70})$/;
/** A key of 8,192 bits has fewer lines. */
const MAX_KEY_LINES = 120;
/** Nothing wraps a shorter line. */
const MIN_WRAPPED_CHARACTERS = 30;
const MAX_WORD_CHARACTERS = 1000;

/** Returns a function that takes each line in turn. What a line shows by itself is left for `redactor.without`. */
export function acrossLines(redactor: Redactor): (line: string) => string {
  let keyLinesLeft = 0;
  /** The line before, or the whole word if that line was nothing but the rest of one. */
  let before = "";
  return (line) => {
    const previous = before;
    before = line;
    if (line.includes(KEY_START) && /PRIVATE KEY[ A-Z]*-----(?!.*-----END)/.test(line)) {
      keyLinesLeft = MAX_KEY_LINES;
      return line;
    }
    if (keyLinesLeft > 0) {
      keyLinesLeft = line.includes("-----END ") ? 0 : keyLinesLeft - 1;
      return line.replace(/[A-Za-z\d+/]{16,}={0,2}|[A-Za-z\d+/]+={1,2}$/g, MARK);
    }
    const [start, rest] = REST_OF_WORD.exec(line) ?? [];
    if (start === undefined || rest === undefined) return line;
    if (KEY_LINE.test(rest) && start === line) return line.replace(rest, MARK);
    if (previous.length < MIN_WRAPPED_CHARACTERS) return line;
    const word =
      (previous
        .slice(-MAX_WORD_CHARACTERS)
        .split(/[\s│]+/)
        .findLast(Boolean) ?? "") + rest;
    if (/^[\s│]*$/.test(line.slice(start.length))) before = word;
    return redactor.without(word).endsWith(redactor.without(rest)) ? line : line.replace(rest, MARK);
  };
}
