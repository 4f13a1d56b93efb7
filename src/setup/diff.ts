import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from "diff";

const QUOTED = /("(?:\\.|[^"\\])*"|'[^']*')(\s*[:=])?/g;

/**
 * A unified diff that is safe to paste. Hosts keep API keys in these files, so it has no context, and where a line of
 * the user's gains a comma or an item, its quoted values are hidden. `ours` are the values that may be shown.
 */
export function diffOf(file: string, before: string | undefined, after: string | undefined, ours?: string[]): string {
  const [from, to] = [before, after].map((text) => (text === undefined ? "/dev/null" : file));
  const lines = (text = "") => text.replaceAll("\r\n", "\n");
  const patch = structuredPatch(from ?? "", to ?? "", lines(before), lines(after), undefined, undefined, {
    context: 0,
  });
  const shown = new Set(ours?.map((value) => JSON.stringify(value)));
  for (const hunk of ours ? patch.hunks : []) {
    const removed = hunk.lines.filter((line) => line.startsWith("-"));
    const hidden = new Set(removed.flatMap((line) => [...line.matchAll(QUOTED)].map(([, value]) => value)));
    const mask = (whole: string, value: string, colon?: string) =>
      colon || shown.has(value) || !hidden.has(value) ? whole : '"…"';
    hunk.lines = hunk.lines.map((line) => line.replace(QUOTED, mask));
  }
  return formatPatch(patch, FILE_HEADERS_ONLY);
}
