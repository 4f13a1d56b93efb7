/** The JSON in an answer: all of it, or else its last fenced block, or else all from its first bracket to its last. */
export function jsonIn(answer: string): { value: unknown } | undefined {
  const fenced = answer.split(/^```\w*[ \t]*\r?$/m).at(-2);
  const start = answer.search(/[[{]/);
  const bracketed = answer.slice(start, answer.lastIndexOf(answer[start] === "[" ? "]" : "}") + 1);
  for (const candidate of [answer, fenced, bracketed]) {
    try {
      return { value: JSON.parse(candidate ?? "") };
    } catch {
      // The next one may be it.
    }
  }
  return undefined;
}
