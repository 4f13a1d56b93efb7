// Shares the screen out among the panes.

import { HUMAN } from "../base/names.ts";
import { keyBar, noticeLines, tabBar } from "./bars.ts";
import type { Detail } from "./detail.ts";
import { HELP } from "./help.ts";
import { detailPane, summaryPane } from "./panes.ts";
import { CHROME, type Frame, type Pane } from "./parts/draw.tsx";
import { formPane } from "./parts/form-view.ts";
import { bold, flow, plain, quiet } from "./parts/lines.ts";
import type { Point, Size } from "./parts/screen.ts";
import { type Part, type Survey, TITLES } from "./survey.ts";
import type { View } from "./view.ts";

const SMALLEST: Size = { columns: 24, rows: 6 };
/** From this size, the other parts show beside the list. */
const ROOMY: Size = { columns: 120, rows: 20 };
const MIN_PANE = 3;
const MIN_PREVIEW = 5;

export function compose(view: View, { columns: width, rows }: Size): { frame: Frame; caret?: Point } {
  if (width < SMALLEST.columns || rows < SMALLEST.rows) {
    return { frame: { width, header: flow([plain("Too small")], width), columns: [], footer: [] } };
  }
  const notices = noticeLines(view, width, rows);
  const height = rows - 2 - notices.length;
  const share = view.review ? 0.25 : 0.36;
  const sideWidth = width >= ROOMY.columns && rows >= ROOMY.rows ? Math.min(64, Math.floor(width * share)) : 0;
  const mainWidth = width - sideWidth;
  const names = view.survey.team.flatMap(({ name }) => (name === HUMAN ? [] : name));
  const form = view.form && formPane(view.form, names, mainWidth, height);
  const room = height - (form?.height ?? 0);
  const panes = room >= MIN_PANE ? mainPanes(view, mainWidth, room, sideWidth > 0) : [];
  if (form) panes.push(panes.length > 0 ? form : { ...form, height });
  const others = (["needs", "agents", "runs", "activity"] as const).filter((part) => part !== view.tab);
  const files = sideWidth > 0 && view.review?.filesPane(sideWidth - CHROME.columns, height - CHROME.rows);
  const side = () => (files ? [{ ...files, height }] : summaries(view.survey, others, sideWidth, height));
  const top = 1 + height - (panes.at(-1)?.height ?? 0);
  return {
    frame: {
      width,
      header: [tabBar(view, width)],
      columns: [{ width: mainWidth, panes }, ...(sideWidth ? [{ width: sideWidth, panes: side() }] : [])],
      // Laying a form out tells whether all of its text shows.
      footer: [...notices, keyBar(view, width)],
    },
    caret: form?.caret && { row: top + 1 + form.caret.row, column: CHROME.columns / 2 + form.caret.column },
  };
}

function mainPanes(view: View, width: number, height: number, hasSide: boolean): Pane[] {
  const { list, detail, form, review } = view;
  if (view.isHelping) return [page(view, { title: [bold("Keys")], blocks: HELP, offers: [] }, width, height)];
  if (review) return [{ ...review.pane(width - CHROME.columns, height - CHROME.rows), height, isActive: !form }];
  if (view.page && detail) return [page(view, detail, width, height)];
  const { survey } = view;
  const isCalm = view.tab === "needs" && list.table.rows.length === 0 && survey.tables.tasks.rows.length > 0;
  if (isCalm && height >= MIN_PANE + MIN_PREVIEW) {
    const parts: Part[] = hasSide ? ["tasks"] : ["tasks", "agents", survey.counts.runs ? "runs" : "activity"];
    return [listPane(view, width, MIN_PANE), ...summaries(survey, parts, width, height - MIN_PANE)];
  }
  const { rows, caption = [] } = list.table;
  const least = form ? Math.floor(height / 3) : Math.floor(height * 0.6);
  const listHeight = Math.max(MIN_PANE, Math.min(least, rows.length + caption.length + CHROME.rows));
  const hasPreview = detail !== undefined && height - listHeight >= MIN_PREVIEW;
  if (!hasPreview) return [listPane(view, width, height)];
  return [listPane(view, width, listHeight), detailPane(detail, view.output, width, height - listHeight)];
}

function page(view: View, detail: Detail, width: number, height: number): Pane {
  const pane = detailPane(detail, view.output, width, height, view.scroll);
  view.extent = { height: height - CHROME.rows, maxScroll: pane.maxScroll };
  return { ...pane, isActive: !view.form };
}

function listPane(view: View, width: number, height: number): Pane {
  const { list, tab, extra, form } = view;
  const caption = (list.table.caption ?? []).slice(0, height - MIN_PANE);
  const [inner, rows] = [width - CHROME.columns, height - CHROME.rows - caption.length];
  view.extent = { height: rows, maxScroll: () => 0 };
  const title = [bold(tab === "extra" ? (extra?.title ?? "") : TITLES[tab])];
  if (list.table.rows.length > 0) {
    const { lines, note } = list.view(inner, rows);
    return { title, note, lines: [...caption, ...lines], height, isActive: !form };
  }
  const first = view.survey.tables.tasks.rows.length === 0 && (tab === "needs" || tab === "tasks");
  const advice = first
    ? [[], plain("Press s to send a task. `agentbridge doctor` checks that your agents are connected.")]
    : [];
  return { title, lines: flow([quiet(list.table.empty), ...advice], inner), height, isActive: !form };
}

/** The tops of these parts, below each other. A short one leaves its room to the rest. */
function summaries({ tables, liveRuns }: Survey, parts: Part[], width: number, height: number): Pane[] {
  const tableOf = (part: Part) =>
    part === "runs" ? liveRuns : part === "needs" ? { ...tables.needs, empty: "Nothing." } : tables[part];
  const wanted = (part: Part) => Math.max(1, tableOf(part).rows.length) + CHROME.rows;
  const shown = parts.slice(0, Math.floor(height / (MIN_PANE + 1)));
  const heights = new Map<Part, number>();
  let room = height;
  for (const part of shown.toSorted((a, b) => wanted(a) - wanted(b))) {
    const left = shown.length - heights.size;
    const share = left === 1 ? room : Math.min(wanted(part), Math.floor(room / left));
    heights.set(part, share);
    room -= share;
  }
  return shown.map((part) =>
    summaryPane(part === "runs" ? "Live runs" : TITLES[part], tableOf(part), width, heights.get(part) ?? 0),
  );
}
