import { HUMAN } from "../../base/names.ts";
import { type Suggestion, suggest } from "../../base/suggestion.ts";
import { count, LIST_LENGTH, oneLine, quoted } from "../../base/text.ts";
import { namedTasks } from "../../board/inbox/dependencies.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Unread } from "../../transfer/backlog.ts";
import { sentLine } from "../tasks/plan.ts";
import type { ImportedBacklog } from "./import.ts";

export function backlogReply(imported: ImportedBacklog): Reply {
  const { backlog, dryRun, added, known, ticked, gone } = imported;
  const { format, name, entries, unread, notes } = backlog;
  const done = entries.filter(({ isDone }) => isDone).length;
  const [item, finished] = format === "github" ? ["issue", "closed"] : ["item", "ticked"];
  const ids = (tasks: Task[]) => tasks.map(({ id }) => id);
  const leftOpen = (tasks: Task[], why: string) =>
    tasks.length > 0
      ? `${why}, but still open: ${namedTasks(ids(tasks))}. To withdraw: agentbridge cancel ${ids(tasks).join(" ")}`
      : [];
  const lists = [
    added.map(({ sent }) => sentLine({ ...sent, id: sent.task })),
    known.flatMap((one) => knownLine(one, dryRun)),
    // What looks like work comes first, so that much prose cannot hide it.
    [...unread.filter(({ problem }) => problem), ...unread.filter(({ problem }) => !problem)].map(unreadLine),
    notes,
  ];
  const [sent = [], matched = [], ...others] = lists.map((lines) => lines.slice(0, LIST_LENGTH));
  const hidden = lists.reduce((sum, lines) => sum + Math.max(0, lines.length - LIST_LENGTH), 0);
  const unshown =
    unread.length > LIST_LENGTH ? `All the lines that became no task: ${unread.map(rangeOf).join(", ")}.` : [];
  const { words, next } = wayOn(imported);
  return {
    parts: [
      `${dryRun ? "Would import" : "Imported"} ${count(added.length, "task")} from ${oneLine(name)}${added.length > 0 ? ":" : "."}`,
      sent,
      done > 0 ? `Left out: ${count(done, `${finished} ${item}`)}.` : [],
      known.length > 0 ? `Already here: ${count(known.length, "task")}.` : [],
      matched,
      leftOpen(ticked, format === "github" ? "Closed there" : "Ticked now"),
      leftOpen(gone, "No longer in the list"),
      ...others,
      unshown,
      words ?? [],
    ].flat(),
    more: hidden > 0 ? `${count(hidden, "more line")}: see them with --json.` : undefined,
    next,
    json: () => ({
      format,
      dryRun,
      tasks: added.length,
      added: added.map(({ entry, sent }) => ({ id: sent.task, at: entry.label, subject: sent.subject })),
      known: known.map(({ entry, task, changed, isOutdated }) => ({
        ...{ id: task.id, at: entry.label, status: task.status },
        ...{ changed, isOutdated },
      })),
      leftOut: done,
      ticked: ids(ticked),
      gone: ids(gone),
      unread: unread.map(({ problem = null, ...lines }) => ({ ...lines, problem })),
      notes,
    }),
  };
}

function knownLine({ entry, task, changed, isOutdated }: ImportedBacklog["known"][number], dryRun: boolean): string[] {
  const lead = `  Task ${task.id} is ${oneLine(entry.label)}, ${quoted(entry.subject, 60)}`;
  if (changed.length > 0) return [`${lead}: ${dryRun ? "would change" : "changed"} its ${changed.join(", ")}.`];
  if (!isOpen(task)) return [`${lead}: it is ${task.status}${isOutdated ? ", and keeps its old text" : ""}.`];
  return isOutdated ? [`${lead}: it keeps its old text, as you may not edit it.`] : [];
}

function unreadLine(unread: Unread): string {
  const { line, lastLine, text, problem } = unread;
  const lead = line === lastLine ? `Line ${line} is` : `Lines ${rangeOf(unread)} are`;
  return `${lead} in no task${problem ? ` (${problem})` : ""}: ${quoted(text, 80)}`;
}

function rangeOf({ line, lastLine }: Unread): string {
  return line === lastLine ? String(line) : `${line}-${lastLine}`;
}

function wayOn({ dryRun, added, known, to }: ImportedBacklog): { words?: string; next?: Suggestion } {
  if (dryRun) return { words: "Nothing was stored." };
  if (added.length === 0 && !known.some(({ changed }) => changed.includes("assignee"))) return {};
  if (to === HUMAN) return { next: suggest("inbox") };
  if (to !== null) return { words: `Nobody is woken for them until you wake ${to}.`, next: suggest("wake", to) };
  const words =
    "Any agent that checks in may claim them. To have them done unattended, import it again with --to NAME.";
  return { words, next: suggest("board") };
}
