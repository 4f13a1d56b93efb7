import * as z from "zod/mini";
import { groupBy } from "../base/group-by.ts";
import { HUMAN, SYSTEM } from "../base/names.ts";
import { count, quoted } from "../base/text.ts";
import type { WholeEntry, WholeTask } from "../board/model/import-events.ts";
import type { Status } from "../board/model/task.ts";
import { flagsOf, isAtWork, isClosed, isKnownStatus, type Issue as Linked, Readiness } from "./beads-ready.ts";
import { addTask, type BoardData, emptyBoardData, whereOf } from "./board-data.ts";
import { label, list, looseName, time, unset, words } from "./fields.ts";
import { addNote, foreignTask } from "./foreign.ts";
import { badRecord, check, type Listed } from "./json.ts";
import { Stash } from "./stash.ts";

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

/** What stays in memory of an issue until all have been read. */
interface Brief extends Linked, Pick<Listed, "place" | "whereIs"> {
  slot: number;
}

export function readBeads(lines: Iterable<Listed>): BoardData {
  const data = emptyBoardData("beads");
  const issues = new Stash<Issue>();
  const latest = new Map<string, Brief>();
  let repeats = 0;
  for (const line of lines) {
    if ((line.value as { _type?: unknown } | null)?._type === "memory") {
      addNote(data, BEADS, { kind: "convention", project: null, body: check(line, MEMORY).value });
      continue;
    }
    const issue = check(line, ISSUE);
    const rival = latest.get(issue.id);
    if (rival) repeats++;
    if (!rival || replaces(issue, line, issues.get(rival.slot), rival))
      latest.set(issue.id, briefOf(issue, line, issues.put(issue)));
  }
  const kept = [...latest.values()].filter(({ status }) => status !== "tombstone");
  const readiness = new Readiness(kept, Date.now());
  for (const brief of kept) {
    // The brief's id is in memory already, and the copy's would be there a second time.
    const record = taskOf({ ...issues.get(brief.slot), id: brief.id }, brief, readiness);
    addTask(data, record, brief);
    const { status = "open" } = brief;
    if (!isKnownStatus(status))
      data.notes.push(`The status ${quoted(status)} has no match here, and becomes ${record.status}.`);
  }
  const deleted = latest.size - kept.length;
  if (repeats > 0) data.notes.push(`Left out: ${count(repeats, "older line")} of issues that occur more than once.`);
  if (deleted > 0) data.notes.push(`Left out: ${count(deleted, "deleted issue")}.`);
  return data;
}

function briefOf(issue: Issue, { place, whereIs }: Listed, slot: number): Brief {
  const { id, status, issue_type, defer_until, dependencies } = issue;
  // Only a status that we do not know needs it.
  const closed_at = status === "closed" ? undefined : issue.closed_at;
  const brief = { id, status, closed_at, issue_type, defer_until, dependencies, slot, place, whereIs };
  return Object.assign(brief, flagsOf(issue));
}

/** A git merge may keep both sides' lines of one issue. */
function replaces(issue: Issue, line: Listed, rival: Issue, rivalsLine: Brief): boolean {
  if (rival.created_at === issue.created_at) return (issue.updated_at ?? "") >= (rival.updated_at ?? "");
  throw badRecord(line.where(), `another issue has the id ${quoted(issue.id)} too (${whereOf(rivalsLine)})`);
}

function statusOf(issue: Issue, setAside: string | undefined): Status {
  if (isClosed(issue)) return "completed";
  // It must not be claimed until somebody says so.
  if (setAside) return "input_required";
  return isAtWork(issue) ? "working" : "pending";
}

function taskOf(issue: Issue, brief: Brief, readiness: Readiness): WholeTask {
  const { id, status: was = "open", priority, assignee: to, created_by: from = HUMAN, created_at: createdAt } = issue;
  const links = groupBy(issue.dependencies ?? [], ({ type = "blocks" }) => type);
  links.delete("blocks");
  const setAside = readiness.reasonToSetAside(brief);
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
    after: readiness.waitsOf(brief),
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
