import * as z from "zod/mini";
import { HUMAN, SYSTEM } from "../base/names.ts";
import { count, quoted } from "../base/text.ts";
import type { WholeEntry, WholeTask } from "../board/model/import-events.ts";
import type { Status } from "../board/model/task.ts";
import { isAtWork, isClosed, isKnownStatus, Readiness } from "./beads-ready.ts";
import { type BoardData, emptyBoardData } from "./board-data.ts";
import { label, list, looseName, time, unset, words } from "./fields.ts";
import { addNote, foreignTask, groupBy } from "./foreign.ts";
import { badRecord, check, type Json } from "./json.ts";

const BEADS = "beads";

const FIELDS = {
  id: label,
  title: words,
  description: unset(words),
  design: unset(words),
  acceptance_criteria: unset(words),
  notes: unset(words),
  status: unset(
    z.pipe(
      label,
      z.transform((status) => status.trim().toLowerCase()),
    ),
  ),
  priority: unset(z.literal([0, 1, 2, 3, 4])),
  assignee: unset(looseName),
  created_by: unset(looseName),
  created_at: time,
  updated_at: unset(time),
  closed_at: unset(time),
  close_reason: unset(words),
  issue_type: unset(label),
  defer_until: unset(time),
  labels: unset(list(label)),
  dependencies: unset(list(z.object({ depends_on_id: label, type: unset(label) }))),
  comments: unset(z.array(z.object({ author: unset(looseName), text: words, created_at: time }))),
};
const ISSUE = z.looseObject(FIELDS);
type Issue = z.output<typeof ISSUE>;
const MEMORY = z.object({ value: words });

const BOOKKEEPING = new Set(["_type", "content_hash", "source_repo", "compaction_level", "original_size"]);
/** Details stay on the board, which every command parses. What is longer goes into the body. */
const MAX_DETAIL_CHARACTERS = 500;
const MAX_DETAILS = 40;

export function readBeads(lines: Json[]): BoardData {
  const data = emptyBoardData("beads");
  const all: { issue: Issue; line: Json }[] = [];
  for (const line of lines) {
    if ((line.value as { _type?: unknown } | null)?._type !== "memory") all.push({ issue: check(line, ISSUE), line });
    else addNote(data, BEADS, { kind: "convention", project: null, body: check(line, MEMORY).value });
  }
  const latest = [...groupBy(all, ({ issue }) => issue.id).values()].map(newestOf);
  const kept = latest.filter(({ issue }) => issue.status !== "tombstone");
  const issues = kept.map(({ issue }) => issue);
  const readiness = new Readiness(issues, Date.now());
  for (const { issue, line } of kept) {
    const record = taskOf(issue, readiness);
    data.tasks.push({ record, where: () => line.where() });
    const { status = "open" } = issue;
    if (!isKnownStatus(status))
      data.notes.push(`The status ${quoted(status)} has no match here, and becomes ${record.status}.`);
  }
  const [repeats, deleted] = [all.length - latest.length, latest.length - kept.length];
  if (repeats > 0) data.notes.push(`Left out: ${count(repeats, "older line")} of issues that occur more than once.`);
  if (deleted > 0) data.notes.push(`Left out: ${count(deleted, "deleted issue")}.`);
  return data;
}

/** A git merge may keep both sides' lines of one issue. */
function newestOf<Version extends { issue: Issue; line: Json }>(versions: Version[]): Version {
  return versions.reduce((best, next) => {
    if (best.issue.created_at === next.issue.created_at) {
      return (next.issue.updated_at ?? "") >= (best.issue.updated_at ?? "") ? next : best;
    }
    throw badRecord(next.line.where(), `another issue has the id ${quoted(next.issue.id)} too (${best.line.where()})`);
  });
}

function statusOf(issue: Issue, setAside: string | undefined): Status {
  if (isClosed(issue)) return "completed";
  // It must not be claimed until somebody says so.
  if (setAside) return "input_required";
  return isAtWork(issue) ? "working" : "pending";
}

function taskOf(issue: Issue, readiness: Readiness): WholeTask {
  const { id, status: was = "open", priority, assignee: to, created_by: from = HUMAN, created_at: createdAt } = issue;
  const links = groupBy(issue.dependencies ?? [], ({ type = "blocks" }) => type);
  links.delete("blocks");
  const setAside = readiness.reasonToSetAside(issue);
  const status = statusOf(issue, setAside);

  const details: Record<string, string> = {};
  const sections = Object.entries({
    Design: issue.design,
    "Acceptance criteria": issue.acceptance_criteria,
    Notes: issue.notes,
  });
  const extras: [string, unknown][] = [
    ["status", was],
    ["priority", priority],
    ["issue_type", issue.issue_type],
    ["defer_until", issue.defer_until],
    ["labels", issue.labels?.join(", ")],
    ["close_reason", status === "completed" ? undefined : issue.close_reason],
    ...[...links].map(([type, list]): [string, string] => [type, list.map((link) => link.depends_on_id).join(", ")]),
    ...Object.entries(issue).filter(([field]) => !Object.hasOwn(FIELDS, field) && !BOOKKEEPING.has(field)),
  ];
  for (const [index, [field, value]] of extras.entries()) {
    if (value === undefined || value === null || value === "") continue;
    const text = typeof value === "string" ? value : JSON.stringify(value);
    if (field.length + text.length <= MAX_DETAIL_CHARACTERS && index < MAX_DETAILS) details[field] = text;
    else sections.push([field, text]);
  }
  const body = [issue.description, ...sections.map(([heading, text]) => text && `## ${heading}\n\n${text}`)];
  const task = {
    id,
    status,
    subject: issue.title,
    body: body.filter(Boolean).join("\n\n"),
    from,
    to,
    project: null,
    priority: priority === 0 ? "blocker" : priority === 1 ? "urgent" : "normal",
    createdAt,
    updatedAt: issue.updated_at,
    after: readiness.waitsOf(issue),
    thread: threadOf(issue, status, setAside),
  } as const;
  return foreignTask(BEADS, task, details);
}

function threadOf(issue: Issue, status: Status, setAside: string | undefined): WholeEntry[] {
  const { comments = [], created_by: from = HUMAN, updated_at: updatedAt = issue.created_at } = issue;
  const thread = comments.map(({ author = HUMAN, text, created_at }) => ({
    kind: "comment",
    by: author,
    at: created_at,
    body: text,
  }));
  if (status === "completed") {
    thread.push({
      kind: "result",
      by: issue.assignee ?? from,
      at: issue.closed_at ?? updatedAt,
      body: issue.close_reason ?? "",
    });
  }
  if (status === "input_required") {
    thread.push({
      kind: "question",
      by: SYSTEM,
      at: updatedAt,
      body: `It was ${setAside} in beads. Answer when it can go ahead.`,
    });
  }
  // Comments may have only whole seconds, so finer times would put them out of order.
  return thread.sort((a, b) => a.at.slice(0, 19).localeCompare(b.at.slice(0, 19)));
}
