import { SYSTEM } from "../../base/names.ts";
import { count, quoted, startOf } from "../../base/text.ts";
import { isOnItsWay } from "../model/landing.ts";
import { type Line, lastReport, type Notice, type Stall, type Task, type ThreadEntry } from "../model/task.ts";
import { deadEndOf, endingOf, namedTasks } from "./dependencies.ts";
import type { Reason } from "./inbox.ts";

/** One line that says why a task needs a look. Its author's words are always quoted and attributed. */
export function headline(task: Task, reason: Reason, notice?: Notice, room = 200): string {
  const entry = entryFor(task, reason, notice);
  const words = entry && startOf(entry.body);
  const what = title(task, reason, entry, room / 2) + lineText(entry?.line);
  return words ? `${what}: ${quoted(words, room)}` : what;
}

/** A headline without the words of the reply. */
export function title(task: Task, reason: Reason, entry: ThreadEntry | undefined, subjectLength: number): string {
  const urgency = task.priority === "normal" ? "" : ` (${task.priority})`;
  return `Task ${task.id}${urgency} ${quoted(task.subject, subjectLength)}: ${happening(task, reason, entry?.by)}`;
}

/** Such as ` on "a.ts" line 3, "return 1;"`. Empty for a comment on no line. */
export function lineText(line: Line | undefined): string {
  return line ? ` on ${placeOfLine(line, 200)}, ${quoted(line.code, 200)}` : "";
}

export function placeOfLine({ path, side, number }: Line, room: number): string {
  return `${quoted(path, room)} ${side ? "former line" : "line"} ${number}`;
}

/** What introduces a dependency's result. */
export function resultTitle(task: Task): string {
  const { id, subject, to, result } = task;
  return `It follows task ${id} ${quoted(subject, 100)}, which ${to ?? "somebody"} completed${inWorktree(task)}${result ? " with this result" : ""}`;
}

/** Its reader would otherwise look for the edits in its own checkout. */
function inWorktree({ runWorktree, landing, thread }: Task): string {
  const { mode, branch = "" } = landing?.landed ?? {};
  if (mode === "branch" && !landing?.isUnlanded) return ` on the branch ${quoted(branch, 200)}`;
  const hasEdits = landing ? landing.isUnlanded : thread?.some(({ kind }) => kind === "worktree");
  return runWorktree && hasEdits ? ` in the worktree ${quoted(runWorktree, 300)}` : "";
}

/** The part of the thread that an item is about. */
export function entryFor(task: Task, reason: Reason, notice?: Notice): ThreadEntry | undefined {
  if (reason === "result") return lastReport(task);
  if (notice) return reason === "task" ? undefined : task.thread?.[notice.entry ?? -1];
  const kinds = reason === "changes" ? ["changes", "reopen", "return"] : [reason];
  return task.thread?.findLast(({ kind }) => kinds.includes(kind));
}

export function happening(task: Task, reason: Reason, by = "somebody"): string {
  // The sender may not have looked in time for the news of the hand-off itself.
  const isHeir = by === task.to && task.thread?.some(({ kind }) => kind === "handoff");
  const assignee = isHeir ? `${by} took it over and` : by;
  switch (reason) {
    case "task":
    case "post": {
      const release = task.after ? `, ready now that ${namedTasks(task.after)} completed` : "";
      return `${task.to === null ? "open to anyone, " : ""}from ${task.from}${task.unmet ? "" : release}`;
    }
    case "question":
      return `${assignee} asks`;
    case "answer":
      return `${by} answered`;
    case "review":
      return `${assignee} asks for your review${inWorktree(task)}`;
    case "changes":
      return by === SYSTEM ? "it has come back" : `${by} wants changes`;
    case "held":
      return task.landing?.hold?.reason === "waits" ? "it is ready to land" : "it is held";
    case "overlap":
      return "its edits conflict with another task's";
    case "undone":
      return "it was undone";
    case "refused":
      return "its undo was refused";
    case "permission":
      return "its run asks for a permission";
    case "denied":
      return "its run was denied something";
    case "result":
      return `${assignee} completed it${inWorktree(task)}`;
    case "approved":
      return `${by} approved it`;
    case "failed":
      return `failed, says ${by}`;
    case "canceled":
    case "reassigned":
    case "released":
      return `${by} ${reason} it`;
    case "handoff":
      return `${by} handed it to ${task.to}`;
    case "comment":
      return `${by} commented`;
    case "unclaimed":
      return `${task.to} has seen it, but not claimed it`;
    case "orphaned":
      return `the session of ${task.to} ended before finishing it`;
    case "undelivered":
      return `it could not be delivered to ${task.notices.find(({ status }) => status === "failed")?.to ?? task.to}`;
    case "stuck":
      return stuckness(task);
    case "stalled": {
      const stall = task.notices.find(({ kind }) => kind === "stalled")?.stall;
      const others = stall?.others ? ` (and ${count(stall.others, "more task")} like it)` : "";
      return `${stall ? standstill(task, stall) : "it stands still"}${others}`;
    }
    case "working":
      return "you are working on it";
    case "unattended":
      return "another session started it, and you may take it over";
  }
}

/** Why a task stands still, as a clause. */
export function standstill(task: Task, { cause, who }: Stall): string {
  switch (cause) {
    case "undelivered":
      return `it has not reached ${who}`;
    case "ignored": {
      if (task.status === "input_required") return `${who} has seen its question, but has not answered`;
      if (task.status === "review_requested") return `${who} has seen it, but has given no verdict`;
      return task.status === "landing" ? `it waits for ${who} to land it` : `${who} has seen it, but has not taken it`;
    }
    case "left":
      return `its holder, ${who}, has gone without finishing it`;
    case "dead_end":
      return stuckness(task);
    case "halted":
      return `the process that sees to ${task.workflow || isOnItsWay(task) ? "it" : "its run"} is suspended, or none has taken it up`;
    case "unfinished":
      return `${who} has had it for over a day`;
    case "unwoken":
      return `it has waited over a day for ${who ?? "anyone"}, and nobody is woken for it`;
    case "blocked":
      return `it has waited over a week for ${task.workflow ? "its steps" : "other tasks"}`;
  }
}

function stuckness(task: Task): string {
  const deadEnd = deadEndOf(task);
  if (!deadEnd) return "it was stuck behind another task";
  const { taskId } = deadEnd;
  const ways = `reopen ${taskId}, depend ${task.id} --drop ${taskId}, or cancel ${task.id}`;
  return `stuck, as task ${taskId}, which it waits for, ${endingOf(deadEnd)} (ways out: ${ways})`;
}
