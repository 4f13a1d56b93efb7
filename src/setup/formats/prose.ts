import { type Editor, Unusable } from "./editor.ts";
import { appendParagraph, lineNumber, removeParagraph, type Span, splice, withEndingsOf } from "./lines.ts";

/** A file with no keys of its own is treated as having this one. */
export const TEXT_PATH = ["text"];

const START = "<!-- agentbridge:start -->";
const END = "<!-- agentbridge:end -->";
const MARKER = /^<!-- agentbridge:(start|end) -->[ \t]*$/gm;

function withoutMarkers(text: string): string {
  return text.replace(MARKER, "").trim();
}

export function withMarkers(text: string): string {
  return `${START}\n${withoutMarkers(text)}\n${END}`;
}

/** Our block in a Markdown file of the user's. */
export const block: Editor = {
  parse(text) {
    const span = blockIn(text);
    return span ? { text: text.slice(span.start, span.end).replaceAll("\r\n", "\n") } : {};
  },
  add: (text, _parent, _key, value) => appendParagraph(text, String(value)),
  replace(text, _path, value) {
    const span = blockIn(text);
    return span ? splice(text, span, withEndingsOf(text, String(value))) : text;
  },
  remove(text) {
    const span = blockIn(text);
    return span ? removeParagraph(text, span) : text;
  },
  offsetOf: (text) => blockIn(text)?.start,
};

/** A file that is ours as a whole. */
export const file: Editor = {
  parse: (text) => (text === "" ? {} : { text }),
  add: (_text, _parent, _key, value) => String(value),
  replace: (_text, _path, value) => String(value),
  remove: () => "",
  offsetOf: () => 0,
};

function blockIn(text: string): Span | undefined {
  const markers = [...text.matchAll(MARKER)];
  const [start, end] = markers;
  if (!start) return undefined;
  if (markers.length === 2 && start[1] === "start" && end?.[1] === "end") {
    return { start: start.index, end: end.index + END.length };
  }
  // Guessing where the block ends could take the user's own text with it.
  throw new Unusable("the agentbridge:start and agentbridge:end markers are not one pair", {
    line: lineNumber(text, (markers[2] ?? start).index),
    remedy: "Delete what is left of the block",
  });
}
