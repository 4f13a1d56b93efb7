import { oneLine, quoted, shorten } from "./text.ts";

/** The journal has a failed launch as one text: our account of it, and then the run's last output. */
const BEFORE_OUTPUT = / without (?:taking|acting on) it: /;

/** The detail of an attempt or a hold, fit to stand in a sentence of ours. `length` limits each of its two parts. */
export function detailText(detail: string, length = Number.POSITIVE_INFINITY): string {
  const match = BEFORE_OUTPUT.exec(detail);
  if (!match) return shorten(oneLine(detail), length);
  const output = detail.slice(match.index + match[0].length);
  return shorten(oneLine(detail.slice(0, match.index)), length) + match[0] + quoted(output, length);
}
