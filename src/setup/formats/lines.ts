export interface Span {
  start: number;
  end: number;
}

export function splice(text: string, { start, end }: Span, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export function insertAt(text: string, offset: number, insert: string): string {
  return splice(text, { start: offset, end: offset }, insert);
}

/** `lines` with the line ending that `text` uses. */
export function withEndingsOf(text: string, lines: string): string {
  return lines.replaceAll("\n", /\r?\n/.exec(text)?.[0] ?? "\n");
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** Where the line's ending begins. */
export function lineEnd(text: string, offset: number): number {
  const newline = text.indexOf("\n", offset);
  if (newline === -1) return text.length;
  return text[newline - 1] === "\r" ? newline - 1 : newline;
}

export function lineNumber(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset + 1))?.[0] ?? "";
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === "";
}

/** The new lines bring the ending before them, so a file with no final newline stays so. */
export function addLinesAfter(text: string, offset: number, lines: string): string {
  return insertAt(text, lineEnd(text, offset), withEndingsOf(text, `\n${lines}`));
}

export function appendLines(text: string, lines: string): string {
  if (text === "") return `${lines}\n`;
  return addLinesAfter(text, text.length - 1, lines);
}

/** At the end, after a blank line. */
export function appendParagraph(text: string, lines: string): string {
  return appendLines(text, text === "" ? lines : `\n${lines}`);
}

/** Removes every line that the span touches. */
export function removeLines(text: string, span: Span): string {
  const start = lineStart(text, span.start);
  const end = lineEnd(text, span.end);
  return start === 0 ? text.slice(end).replace(/^\r?\n/, "") : splice(text, { start: lineEnd(text, start - 1), end });
}

/** Also removes a blank line before it. */
export function removeParagraph(text: string, span: Span): string {
  const start = lineStart(text, span.start);
  const above = lineStart(text, Math.max(0, start - 1));
  const isBlankAbove = above > 0 && lineEnd(text, above) === above;
  return removeLines(text, { start: isBlankAbove ? above : start, end: span.end });
}
