import type { Detail } from "./detail.ts";
import { CHROME, type Pane } from "./parts/draw.tsx";
import { type Block, bold, flow, quiet } from "./parts/lines.ts";
import { isRow, type Table, tabulate } from "./parts/list.ts";
import type { RunOutput } from "./run-output.ts";

/** The top of a table, with no selection. */
export function summaryPane(title: string, table: Table, width: number, height: number): Pane {
  const rows = table.rows.slice(0, height - CHROME.rows);
  if (!isRow(rows.at(-1))) rows.pop();
  const hidden = table.rows.slice(rows.length).filter(isRow).length;
  const inner = width - CHROME.columns;
  const lines = table.rows.length > 0 ? tabulate({ ...table, rows }, inner) : flow([quiet(table.empty)], inner);
  return { title: [bold(title)], note: hidden > 0 ? `${hidden} more` : undefined, lines, height };
}

/** Without `scroll` it is a preview: the start of an item, or the end of a run's output. */
export function detailPane(
  { title, blocks, run }: Detail,
  output: RunOutput | undefined,
  width: number,
  height: number,
  scroll?: number,
): Pane & { maxScroll(): number } {
  const inner = width - CHROME.columns;
  const head = run ? flow(blocks, inner).slice(0, Math.max(1, (height - CHROME.rows) >> 1)) : [];
  const room = Math.max(0, height - CHROME.rows - head.length);
  const wanted = scroll ?? (run ? Number.POSITIVE_INFINITY : 0);
  const all = run ? outputBlocks(output, run.end !== undefined) : blocks;
  // A run may print faster than all of its output could be wrapped again.
  const isTail = run !== undefined && wanted === Number.POSITIVE_INFINITY;
  const lines = flow(isTail ? all.slice(-room - 1) : all, inner);
  const last = Math.max(0, lines.length - room);
  const top = Math.min(wanted, last);
  const below = last - top;
  const maxScroll = () => Math.max(0, flow(all, inner).length - room);
  const note = [top > 0 && !isTail ? `↑ ${top}` : [], below > 0 ? `↓ ${below}` : []].flat().join("  ");
  return { title, note, lines: [...head, ...lines.slice(top, top + room)], height, maxScroll };
}

function outputBlocks(output: RunOutput | undefined, hasEnded: boolean): Block[] {
  if (!output?.lines.length) return [quiet(hasEnded ? "No output is kept of it." : "No output yet.")];
  const { id, dropped, lines } = output;
  return dropped > 0
    ? [quiet(`The start is left out. \`agentbridge runs show ${id}\` names its log.`), ...lines]
    : lines;
}
