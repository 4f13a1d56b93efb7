import { suggest } from "../../base/suggestion.ts";
import { count, LIST_LENGTH, oneLine, quoted, shorten } from "../../base/text.ts";
import { describeUnmet } from "../../board/inbox/dependencies.ts";
import type { Task } from "../../board/model/task.ts";
import { wayToSend } from "../../board/tasks/next-step.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { age, place, priorityCell, quiet, route, statusCell, statusText } from "../../replies/cells.ts";
import type { Reply, Table } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { listJson, taskSummaryJson } from "../items/task-json.ts";
import type { BoardRequest, Listing } from "./list-tasks.ts";

export function boardReply(listing: Listing, context: Context, request: BoardRequest): Reply<Shape<"Tasks">> {
  const { shown, total, unlisted } = listing;
  const { all, status, ready, archived, offset = 0 } = request;
  const project = all ? (context.chosenProject ?? null) : callerViewOf(context).project;
  // Such as `failed tasks`, but `tasks in review`.
  const [before, after] = status && inWords(status) !== status ? [false, ` ${inWords(status)}`] : [status, ""];
  const kinds = [archived && "archived", ready && "ready", before ?? (!all && !ready && !archived && "open")];
  const noun = [...kinds, "task"].filter(Boolean).join(" ");
  const flags = [all && " --all", archived && " --archived", ready && " --ready", status && ` --status ${status}`]
    .filter(Boolean)
    .join("");
  const rest = total - offset - shown.length;
  const more = [
    rest > 0 ? `${rest} more: \`agentbridge board${flags} --limit ${total}\`.` : [],
    unlisted ? `The archive has ${unlisted} more: \`agentbridge board --archived${flags}\`.` : [],
  ];
  return {
    parts:
      total === 0
        ? [`No ${noun}s${after}${place(project)}.`]
        : [`${count(total, noun)}${after}${place(project)}:`, taskTable(shown, project === null)],
    more: more.flat().join("\n") || undefined,
    next: shown[0]
      ? suggest("show", shown[0].id, { project: elsewhere(shown[0], context) })
      : ready
        ? suggest("board")
        : wayToSend(context.caller.actor.name),
    json: () => listJson(shown, total, (task) => taskSummaryJson(task, context)),
  };
}

function elsewhere({ project }: Task, context: Context): string | undefined {
  const here = callerViewOf(context).project;
  return project === null || here === null || project === here ? undefined : project;
}

export function cleanReply(tasks: Task[], context: Context, { dryRun }: { dryRun?: boolean }): Reply {
  const shown = tasks.slice(0, LIST_LENGTH);
  const heading = `${dryRun ? "Would archive" : "Archived"} ${count(tasks.length, "closed task")}.`;
  return {
    parts: [heading, ...(tasks.length > 0 ? [taskTable(shown, false)] : [])],
    more: tasks.length > shown.length ? `${tasks.length - shown.length} more: add --json to see them all.` : undefined,
    next: suggest("board", [], { all: true }),
    json: async () => ({
      ...(await listJson(tasks, tasks.length, (task) => taskSummaryJson(task, context))),
      dryRun: dryRun === true,
    }),
  };
}

function taskTable(tasks: Task[], withProject: boolean): Table {
  const hasProjects = withProject && tasks.some(({ project }) => project !== null);
  const optional = <T>(cell: T) => (hasProjects ? [cell] : []);
  const hasHeld = tasks.some(({ held }) => held);
  return {
    header: [
      "ID",
      "STATUS",
      ...(hasHeld ? ["WAITS FOR"] : []),
      "PRIORITY",
      "ROUTE",
      ...optional("PROJECT"),
      "AGE",
      "SUBJECT",
    ],
    rows: tasks.map((task) => [
      task.id,
      statusCell(task),
      ...(hasHeld ? [task.held ? shorten(describeUnmet(task).replace(/^tasks? /, ""), 20) : ""] : []),
      priorityCell(task.priority),
      route(task),
      ...optional(task.project ?? ""),
      quiet(age(task.createdAt)),
      oneLine(task.subject),
    ]),
    plain: tasks.map((task) => {
      const urgency = task.priority === "normal" ? "" : ` (${task.priority})`;
      const waits = task.held ? `, waits for ${describeUnmet(task)}` : "";
      return `${task.id} ${statusText(task)}${urgency} ${route(task)}${hasProjects ? place(task.project) : ""} ${quoted(task.subject, 100)}${waits}`;
    }),
  };
}
