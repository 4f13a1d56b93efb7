// A host may send what its model says a few characters to a line. No secret can be recognised in those, though anybody
// can join them, so the log does without their words. The run's events have them, joined and redacted.

const DELTA = /"delta":|[_/]delta"|Delta"|_chunk"/;
const WORDS =
  /("(?:text|thinking|content|delta|text_delta|partial_json|arguments|reasoning(?:_content)?)":\s?")(?:[^"\\]|\\.)+"/g;
/** A longer line has whole words, and is not held back. */
const MAX_LINE_CHARACTERS = 16 * 1024;

/** For a stream of JSON lines that comes in pieces. `undefined` flushes. */
export function withoutDeltas(write: (piece?: string) => void): (piece?: string) => void {
  let held = "";
  return (piece) => {
    const text = held + (piece ?? "");
    const lineEnd = text.includes("\n") ? text.lastIndexOf("\n") + 1 : 0;
    const end = piece === undefined || text.length - lineEnd > MAX_LINE_CHARACTERS ? text.length : lineEnd;
    held = text.slice(end);
    write(elided(text.slice(0, end)));
    if (piece === undefined) write();
  };
}

function elided(text: string): string {
  if (!['delta"', 'Delta"', '_chunk"'].some((sign) => text.includes(sign))) return text;
  const isDelta = (line: string) => line.length <= MAX_LINE_CHARACTERS && DELTA.test(line);
  return text
    .split("\n")
    .map((line) => (isDelta(line) ? line.replace(WORDS, '$1…"') : line))
    .join("\n");
}
