// All that a review shows of one round, read at one moment, and its first page.
import stripAnsi from "strip-ansi";
import { count, firstFew, oneLine } from "../../base/text.ts";
import { checkText } from "../../board/landing/wording.ts";
import { lastReport, type Task } from "../../board/model/task.ts";
import { isHandIn, roundOf } from "../../board/tasks/calls.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { requireTask } from "../../features/items/find.ts";
import { textOf } from "../../features/items/read.ts";
import { taskJson } from "../../features/items/task-json.ts";
import { diffOf, ownerOfCode, sectionsOf } from "../../features/landing/read-change.ts";
import type { Shape } from "../../results/named.ts";
import { type Block, bold, plain, quiet } from "../parts/lines.ts";
import { type Comment, commentBlocks, type DiffFile, fileFacts, type Row, textRows } from "./rows.ts";

export interface Reading {
  id: string;
  subject: string;
  /** A verdict from here is for this one. */
  round: number;
  /** The hand-in before what is shown, if there is one. */
  earlier?: number;
  diff: Shape<"Diff">;
  /** Each file's part of the patch. */
  sections: string[];
  check?: { text: string; hasPassed: boolean; log: string | null };
  /** The files whose conflicts it has been back to its author for. */
  mended: string[];
  report?: { by: string; body: string };
}

const MAX_REPORT_CHARACTERS = 20_000;

export async function readReview(id: string, since: number | undefined, context: Context): Promise<Reading> {
  // The board may move on while git is at work.
  const task = structuredClone(await requireTask(context, id, callerViewOf(context)));
  const owner = ownerOfCode(task, context);
  const { landing } = await taskJson(owner, context);
  const [text, report] = [checkText(owner), lastReport(task)];
  const diff = await diffOf(task, { since }, context);
  const sections = sectionsOf(diff);
  const earlier = diff.rounds - Number(!isWithAuthor(owner));
  return {
    ...{ id, subject: task.subject, round: roundOf(task), diff, sections, mended: landing?.conflicts ?? [] },
    earlier: earlier > 0 ? earlier : undefined,
    check: text
      ? { text, hasPassed: landing?.check?.result === "passed", log: landing?.check?.log ?? null }
      : undefined,
    report: report && { by: report.by, body: (await textOf(context, report.body)).slice(0, MAX_REPORT_CHARACTERS) },
  };
}

/** Its change is then its files as they are, which have not been handed in. */
function isWithAuthor({ status, thread = [] }: Task): boolean {
  return ["pending", "working", "input_required", "changes_requested"].includes(status) && thread.some(isHandIn);
}

export function overviewRows(reading: Reading, comments: Comment[], width: number): Row[] {
  const { subject, diff, check, mended, report } = reading;
  const { files, conflicts, since } = diff;
  const sum = (side: "added" | "removed") => files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const alarm = (text: string | false): Block[] => (text ? [bold(text, "bad")] : []);
  const head: Block[] = [
    bold(oneLine(subject)),
    plain(`${count(files.length, "file")}${since ? ` since round ${since}` : ""}: +${sum("added")} -${sum("removed")}`),
    check
      ? { text: `The check ${check.text}.`, tone: check.hasPassed ? "good" : "bad" }
      : { text: "No check has run on it.", tone: "attention" },
    ...alarm(conflicts.length > 0 && `It conflicts with the checkout in ${firstFew(conflicts, 20, oneLine)}.`),
    ...(mended.length > 0 ? [plain(`It went back for conflicts in ${firstFew(mended, 20, oneLine)}.`)] : []),
    ...alarm(diff.isTooLarge && `Some files are too large for here: \`agentbridge diff ${diff.taskId}\` has them.`),
    [],
  ];
  const rest: Block[] = [
    ...(report?.body
      ? [[], [bold(report.by), quiet(" handed it in")], { text: report.body, margin: quiet("│ ") }]
      : []),
    ...comments.flatMap((comment) => [[], ...commentBlocks(comment, true)]),
  ];
  const list = files.map((file, index) => ({
    line: () => [plain(`${endOf(file, width >> 1)}  `), ...fileFacts(file)],
    page: index + 1,
    isStop: true,
  }));
  return [...textRows(head, width), ...list, ...textRows(rest, width)];
}

/** The end of a path says more than its start. */
export function endOf({ path }: DiffFile, width: number): string {
  return path.length > width ? `…${path.slice(1 - width)}` : path;
}

export function logRows({ check }: Reading, width: number): Row[] {
  const log = check?.log ?? (check ? "This machine has no log of it." : "No check has run on it.");
  return textRows([plain(stripAnsi(log).trimEnd())], width);
}
