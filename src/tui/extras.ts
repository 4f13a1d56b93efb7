// The lists that are read only when they are asked for.
import { count, oneLine } from "../base/text.ts";
import { waitingTime } from "../base/time.ts";
import type { Context } from "../context/context.ts";
import { listWorktrees } from "../features/landing/worktrees.ts";
import { costText } from "../features/report/reply.ts";
import { type Report, report } from "../features/report/report.ts";
import type { Cell } from "../replies/reply.ts";
import { bold, plain, quiet, type Span } from "./parts/lines.ts";
import type { Row, Table } from "./parts/list.ts";
import { placeFor } from "./survey.ts";
import { group } from "./tables.ts";

export async function reportTable(context: Context, since: string | undefined): Promise<Table> {
  const { landed, completed, failed, canceled, needs, cost, ...rest } = await report(context, { since });
  const place = placeFor(context);
  const rowOf = (task: Report["canceled"][number], note: Span): Row => ({
    key: task.id,
    target: { kind: "task", id: task.id },
    cells: () => [quiet(task.id), plain(oneLine(task.subject)), note, quiet(costText(task.cost)), place(task.project)],
  });
  const lead = `In the last ${waitingTime(Date.now() - Date.parse(rest.since))}: ${landed.length} landed, ${failed.length} failed, ${needs.length} for you.`;
  const total = cost.runs > 0 ? `${count(cost.runs, "run")}, ${costText(cost)}.` : "";
  const rows = [
    ...group(
      { text: "Landed", tone: "good" },
      landed.map((task) => rowOf(task, landingSpan(task))),
    ),
    ...group(
      plain("Completed with no change to land"),
      completed.map((task) => rowOf(task, quiet(oneLine(task.result)))),
    ),
    ...group(
      { text: "Failed", tone: "bad" },
      failed.map((task) => rowOf(task, quiet(oneLine(task.reason)))),
    ),
    ...group(
      quiet("Canceled or undone"),
      canceled.map((task) => rowOf(task, quiet(""))),
    ),
  ];
  const caption = [[bold(lead)], ...(total ? [[quiet(total)]] : [])];
  return { rows, main: 1, spare: [4], caption, empty: `${lead} ${total}` };
}

function landingSpan({ size, check }: Report["landed"][number]): Span {
  const lines = size.added === null ? "" : `+${size.added} -${size.removed}, `;
  return check?.result === "passed" ? plain(`${lines}checked`) : { text: `${lines}unchecked`, tone: "attention" };
}

export async function worktreesTable(context: Context): Promise<Table> {
  const { parts, more } = await listWorktrees(context, {});
  const spanOf = (cell: Cell) => (typeof cell === "string" ? plain(cell) : cell);
  const rowOf = (id: string, cells: Span[]): Row => ({ key: id, target: { kind: "worktree", id }, cells: () => cells });
  const rows = parts
    .flatMap((part) => (typeof part === "string" ? [] : part.rows))
    .map((cells) => cells.map(spanOf))
    .map((cells) => rowOf(cells[0]?.text ?? "", cells.slice(0, 3)));
  const spare = more ? [rowOf("spare", [quiet(""), quiet(""), quiet(more.replace(/ `.*/, ""))])] : [];
  return { rows: [...rows, ...spare], main: 2, spare: [], empty: "No task has a worktree." };
}
