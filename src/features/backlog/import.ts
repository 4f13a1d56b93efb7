// Turns a checklist or a list of issues into tasks, as if each had been sent. It wakes nobody.

import { badInput, MAX_TEXT_BYTES } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { describeCycle, findCycle, unmetAmong } from "../../board/inbox/dependencies.ts";
import type { BoardEvent, TaskSent } from "../../board/model/events.ts";
import { isOpen, isUnclaimed, type Origin, type Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { decideChange } from "../../board/tasks/decide.ts";
import { act, type Context, callerViewOf, dispatch } from "../../context/context.ts";
import { archivedTasks } from "../../store/board-store.ts";
import type { Backlog, Entry } from "../../transfer/backlog.ts";
import { badRecord } from "../../transfer/json.ts";
import { digestIn, digestOf, digestText } from "../../transfer/match-entries.ts";
import { checkSize } from "../tasks/limits.ts";
import { type Prepared, place, prepareSend, type SendRequest } from "../tasks/send.ts";
import { decideEdit, objectionToEdit } from "./decide-edit.ts";
import { earlierImport, fileOf } from "./earlier-import.ts";

export interface ImportRequest extends Omit<SendRequest, "wake"> {
  path: string;
  dryRun?: boolean;
  inOrder?: boolean;
}

export interface Outcome {
  added: { entry: Entry; sent: TaskSent }[];
  /** The entries that are not ticked, and have a task already. */
  known: { entry: Entry; task: Task; changed: string[]; isOutdated: boolean }[];
  /** The open tasks whose entries are ticked now, and those whose entries have gone. */
  ticked: Task[];
  gone: Task[];
}

export interface ImportedBacklog extends Outcome {
  backlog: Backlog;
  to: string | null;
  dryRun: boolean;
}

interface Job {
  backlog: Backlog;
  shared: Prepared;
  /** Absent for issues, and for standard input. */
  file: string | undefined;
  inOrder: boolean;
  context: Context;
}

/** What the order of the tasks goes by, whether they are stored yet or not. */
type Link = Pick<Task, "id" | "status" | "after">;

export async function importBacklog(
  context: Context,
  backlog: Backlog,
  request: ImportRequest,
): Promise<ImportedBacklog> {
  const { path, dryRun = false, inOrder = false, ...options } = request;
  checkEntries(backlog);
  const sender = { ...context, isReadOnly: dryRun };
  const shared = await prepareSend(sender, { ...options, subject: backlog.format, wake: false });
  const file = backlog.format === "checklist" ? fileOf(path, context) : undefined;
  const decide = (view: CallerView) => decideImport({ backlog, shared, file, inOrder, context }, view);
  const { outcome } = await (dryRun ? decide(callerViewOf(context)) : act(context, decide));
  // A task that had been woken for may no longer wait for another.
  if (!dryRun) await dispatch(context);
  return { ...outcome, backlog, to: shared.to, dryRun };
}

function checkEntries({ name, entries, unread }: Backlog): void {
  if (entries.length === 0) {
    const first = unread.find(({ problem }) => problem) ?? unread[0];
    const example = first
      ? ` Line ${first.line}, ${quoted(first.text, 60)}, is none${first.problem ? `: ${first.problem}` : ""}.`
      : "";
    throw badInput(`${name} has no item of a checklist.${example}`, "Begin each task's line with `- [ ] `.");
  }
  const open = entries.filter(({ isDone }) => !isDone);
  const long = open.find(({ body }) => Buffer.byteLength(body) > MAX_TEXT_BYTES);
  if (long) throw badRecord(`${name}, ${long.label}`, "its text is over the limit of 512 KiB", "Shorten it");
  checkSize(open, name);
}

async function decideImport(job: Job, view: CallerView): Promise<{ events: BoardEvent[]; outcome: Outcome }> {
  const { backlog, shared, file, inOrder, context } = job;
  const { board } = view;
  const tasks = [...(await archivedTasks(context.store)), ...board.tasks.values()];
  const { pairs, own } = earlierImport(backlog, file, tasks, context);
  const paired = new Set(pairs.values());
  const outcome: Outcome = {
    added: [],
    known: [],
    ticked: [...pairs].filter(([entry, task]) => entry.isDone && isOpen(task)).map(([, task]) => task),
    gone: own.filter((task) => isOpen(task) && !paired.has(task)),
  };
  const links = new Map<string, Link>(tasks.map((task) => [task.id, task]));
  const listed = new Set([...own, ...paired].map(({ id }) => id));
  const placed = place(context, view);
  const events: BoardEvent[] = [];
  /** The last task so far that has yet to be done. */
  let previous: Link | undefined;

  for (const entry of backlog.entries.filter(({ isDone }) => !isDone)) {
    const task = pairs.get(entry);
    const origin = originOf(entry, job);
    if (!task) {
      const id = String(board.nextId + outcome.added.length);
      const order = inOrder && previous ? { after: [previous.id], unmet: unmetAmong([previous]) } : {};
      const { subject, body } = entry;
      const sent: TaskSent = { type: "task.sent", task: id, ...placed, ...shared, subject, body, ...order, origin };
      events.push(sent);
      outcome.added.push({ entry, sent });
      previous = { id, status: "pending", after: sent.after };
      links.set(id, previous);
      continue;
    }
    const mayChange = isOpen(task) && !objectionToEdit(task, context);
    const update = mayChange ? await decideUpdate(task, entry, job, view) : { events: [], changed: [] };
    const after = mayChange && inOrder && isUnclaimed(task) ? reordered(task, previous, listed, links) : undefined;
    events.push(...update.events);
    if (after) {
      const unmet = unmetAmong(after.flatMap((id) => links.get(id) ?? []));
      events.push({ type: "task.linked", task: task.id, after, unmet });
      links.set(task.id, { id: task.id, status: task.status, after });
      update.changed.push("order");
    }
    const isOutdated = !mayChange && origin.details?.digest !== digestText(digestIn(task));
    outcome.known.push({ entry, task, changed: update.changed, isOutdated });
    if (task.status !== "completed" && task.status !== "canceled") previous = task;
  }
  const relinked = events.flatMap((event) => (event.type === "task.linked" ? event.task : []));
  const cycle = findCycle(relinked, (id) => links.get(id)?.after);
  if (cycle) {
    const message = `In this order, tasks would wait for each other: ${describeCycle(cycle)}. Nothing was stored.`;
    throw badInput(message, "Take one of those waits out with `agentbridge depend ID --drop ID`.");
  }
  return { events, outcome };
}

function originOf(entry: Entry, { backlog, file }: Job): Origin {
  const details = { ...(file && { file }), ...entry.details, digest: digestText(digestOf(entry)) };
  return { source: backlog.format, id: entry.id, details };
}

/** Only what has changed in the file is taken over, so that an `edit` on the board stands. */
async function decideUpdate(task: Task, entry: Entry, job: Job, view: CallerView) {
  const [was, now] = [digestIn(task), digestOf(entry)];
  const { source, id, details } = { ...originOf(entry, job), id: task.origin?.id ?? entry.id };
  const changes = {
    subject: now.subject === was.subject ? undefined : entry.subject,
    body: now.body === was.body ? undefined : entry.body,
    origin: { source, id, details },
  };
  const { events, changed } = await decideEdit(task, changes, job.context, view);
  const { to } = job.shared;
  if (to === null || task.to !== null || task.status !== "pending") return { events, changed };
  const assigning = decideChange(task, { action: "reassign", to }, view).events;
  return { events: [...events, ...assigning], changed: [...changed, "assignee"] };
}

/** Undefined if it waits for the right tasks already. What it waits for outside the list stays. */
function reordered(task: Task, previous: Link | undefined, listed: Set<string>, links: Map<string, Link>) {
  const before = task.after ?? [];
  const kept = before.filter((id) => id === previous?.id || !listed.has(id) || links.get(id)?.status === "completed");
  // The wait for a task that has failed may have been dropped on purpose.
  const after = previous && isOpen(previous) && !kept.includes(previous.id) ? [...kept, previous.id] : kept;
  return after.join() === before.join() ? undefined : after;
}
