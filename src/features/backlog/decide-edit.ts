// Who may edit a task, and what is stored for an edit.

import { BridgeError } from "../../base/errors.ts";
import { HUMAN } from "../../base/names.ts";
import { firstFew, shorten } from "../../base/text.ts";
import type { BoardEvent, TaskEdited } from "../../board/model/events.ts";
import { mayAct } from "../../board/model/lifecycle.ts";
import { exceeds, handsOverWork, isOpen, lowerOf, type Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { moveTask } from "../../board/tasks/move.ts";
import type { Context } from "../../context/context.ts";
import { textOf } from "../items/read.ts";
import { chosenFor } from "../items/run-options.ts";

/** What is absent stays as it is. `options` is null to take them all away. */
export type Changes = Pick<TaskEdited, "subject" | "body" | "priority" | "files" | "origin"> & {
  options?: TaskEdited["options"] | null;
};

const MAX_FILES = 20;
const MAX_TOLD_CHARACTERS = 4000;

export function objectionToEdit(task: Task, { caller, config }: Context): BridgeError | undefined {
  const { id, from, status, permissions } = task;
  const { name } = caller.actor;
  if (!mayAct(name, "cancel", task)) {
    const message = `Task ${id} can be edited only by its sender, ${from}. You are ${name}.`;
    return new BridgeError("NOT_ALLOWED", message, `Run \`agentbridge comment ${id} --body '…'\`.`);
  }
  // Its words are what a run at its level goes by, so to change them is as much as to send a task at that level.
  const limit = lowerOf(name === HUMAN ? "full" : config.ceiling, caller.runLevel ?? "full");
  if (exceeds(permissions, limit)) {
    const message = `Task ${id} is at the ${permissions} level, and you may hand out no more than ${limit}.`;
    return new BridgeError("NOT_ALLOWED", message, "Have the person edit it.");
  }
  const workflow = task.workflow ? id : task.step?.workflow;
  if (workflow) {
    const message = `Task ${id} is in the hands of workflow ${workflow}, so it cannot be edited.`;
    return new BridgeError("CONFLICT", message, `Run \`agentbridge workflow show ${workflow}\`.`);
  }
  if (status !== "completed") return undefined;
  const next = `Run \`agentbridge reopen ${id} --body '…'\` to ask for more.`;
  return new BridgeError("CONFLICT", `Task ${id} is completed, so it cannot be edited.`, next);
}

export function hasBeenSeen({ to, holder, attempts = [] }: Task): boolean {
  const isShown = ({ outcome }: (typeof attempts)[number]) => outcome !== "retry_wait" && outcome !== "failed";
  return (
    holder !== undefined || attempts.some((one) => one.to === to && one.channel !== "notification" && isShown(one))
  );
}

/** The history of an edit is a comment, which reaches whoever works on the task as any other does. */
export async function decideEdit(
  task: Task,
  wanted: Changes,
  context: Context,
  { board, actor }: CallerView,
): Promise<{ events: BoardEvent[]; changed: string[] }> {
  const differing = <Value>(value: Value | undefined, old: Value) =>
    JSON.stringify(value) === JSON.stringify(old) ? undefined : value;
  const edit: TaskEdited = {
    type: "task.edited",
    task: task.id,
    subject: differing(wanted.subject, task.subject),
    body: wanted.body === undefined ? undefined : differing(wanted.body, await textOf(context, task.body)),
    priority: differing(wanted.priority, task.priority),
    files: differing(wanted.files, task.files ?? []),
    options: wanted.options === null ? {} : wanted.options,
    origin: differing(wanted.origin, task.origin),
  };
  const isTold = isOpen(task) && hasBeenSeen(task);
  const changes = describe(edit, task, isTold);
  const changed = changes.map(([field]) => field);
  if (changed.length === 0 && !edit.origin) return { events: [], changed };

  const events: BoardEvent[] = board.tasks.has(task.id) ? [] : [{ type: "task.restored", task: task.id, record: task }];
  events.push(edit);
  if (changed.length === 0) return { events, changed };
  const body = [`Edited the ${changed.join(", ")} of this task.`, ...changes.map(([, words]) => words)].join("\n");
  const isNews = isTold || (isOpen(task) && actor.name !== task.from);
  events.push(moveTask(task, "comment", { body, quiet: isNews ? undefined : true }));
  // The options that it had may be why no run could start, or get anywhere.
  const call = task.notices.find(({ kind }) => handsOverWork(kind));
  const hasStopped = call?.hold?.reason === "unavailable" || call?.hold?.reason === "exhausted";
  if (edit.options && hasStopped && call.wake && call.to && isCall(call.kind))
    events.push({ type: "delivery.renewed", task: task.id, to: call.to, kind: call.kind });
  return { events, changed };
}

function isCall(kind: Task["notices"][number]["kind"]): kind is "task" | "answer" | "changes" {
  return handsOverWork(kind);
}

/** The words are not put into quotes, whose escapes would hide them from `redact`. */
function describe(edit: TaskEdited, task: Task, isTold: boolean): [field: string, words: string][] {
  const { subject, body, priority, files, options } = edit;
  const paths = (some: string[] = []) => firstFew(some, MAX_FILES) || "none";
  const chosen = (one: Task) =>
    Object.entries(chosenFor(one))
      .map(([name, value]) => (value === true ? name : `${name} ${value}`))
      .join(", ") || "none";
  const changes: [string, string][] = [];
  const note = (field: string, now: string, was: string) =>
    changes.push([field, `New ${field}: ${now}\nFormer ${field}: ${was}`]);
  if (subject !== undefined) note("subject", subject, task.subject);
  if (priority) note("priority", priority, task.priority);
  if (files) note("files", paths(files), paths(task.files));
  if (options) note("run options", chosen({ ...task, options }), chosen(task));
  if (body === undefined) return changes;
  // An asked run cannot read the board. A text is not cut, since `redact` could not find part of a secret.
  const isRepeated = isTold && body !== "" && shorten(body, MAX_TOLD_CHARACTERS) === body;
  return [...changes, ["body", isRepeated ? `New body:\n${body}` : `Read its new body: agentbridge show ${task.id}`]];
}
