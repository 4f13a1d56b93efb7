import { suggest } from "../../base/suggestion.ts";
import { oneLine, quoted } from "../../base/text.ts";
import { attemptText } from "../../board/inbox/attempt-wording.ts";
import { namedTasks } from "../../board/inbox/dependencies.ts";
import type { TaskChanged } from "../../board/model/events.ts";
import { WORDING } from "../../board/tasks/action-wording.ts";
import { age, place, quiet } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import type { Activity } from "./activity.ts";

export function activityReply({
  entries,
  hasMore,
}: {
  entries: Activity[];
  hasMore: boolean;
}): Reply<Shape<"Activities">> {
  const table = {
    header: ["AGO", "WHO", "WHAT"],
    rows: entries.map((entry) => [quiet(age(entry.at)), entry.by, deed(entry)]),
    plain: entries.map(activityLine),
  };
  return {
    parts: [entries.length > 0 ? table : "No activity."],
    more: hasMore ? `There is more before this: raise --limit above ${entries.length}.` : undefined,
    next: suggest("board"),
    json: () => ({ entries: entries.map(activityJson), total: entries.length, more: hasMore }),
  };
}

export function activityLine(entry: Activity): string {
  return `${entry.at} ${entry.by} ${deed(entry)}`;
}

export function activityJson(entry: Activity): Shape<"Activity"> {
  const { seq, at, by, event, task, post } = entry;
  const isChange = event.type === "task.changed";
  return {
    seq,
    at,
    by,
    type: event.type,
    action: isChange ? event.action : undefined,
    status: isChange ? event.status : undefined,
    task: "task" in event && !post ? event.task : null,
    post: post?.id ?? null,
    project: (task ?? post)?.project ?? null,
    summary: deed(entry),
  };
}

function moveText(event: TaskChanged): string {
  if (event.code?.forced) return "forced the approval of";
  return event.action === "done" && event.status !== "completed" ? "handed in" : WORDING[event.action].deed;
}

function deed({ event, post, others = 0 }: Activity): string {
  const more = others > 0 ? ` and ${others} more` : "";
  const item = post ? `${post.kind} ${post.id}` : `task ${"task" in event ? event.task : ""}`;
  const words = "body" in event && event.body ? `: ${quoted(event.body, 100)}` : "";
  switch (event.type) {
    case "task.sent":
      return `sent task ${event.task} to ${event.to ?? "anyone"}${event.after ? `, after ${namedTasks(event.after)}` : ""}: ${quoted(event.subject, 100)}`;
    case "task.edited":
      return `edited task ${event.task}`;
    case "task.linked":
      return `made task ${event.task} wait for ${event.after.length > 0 ? namedTasks(event.after) : "nothing"}`;
    case "task.changed":
      return `${moveText(event)} task ${event.task}${event.to ? ` to ${event.to}` : ""}${words}`;
    case "run.asked":
      return `asked the person for a permission for ${event.run}, on task ${event.task}`;
    case "task.noted":
      return `noted on task ${event.task} (${event.kind})${words}`;
    case "landing.checked":
      return `checked task ${event.task}: ${quoted(event.command, 100)} ${event.result.replaceAll("_", " ")}`;
    case "landing.held":
      return `held task ${event.task}${words}`;
    case "landing.queued":
      return `put task ${event.task} behind task ${event.behind}`;
    case "landing.refused":
      return `could not undo task ${event.task}${words}`;
    case "landing.warned":
      return `warned the author of task ${event.task} of a conflict with task ${event.other}`;
    case "task.archived":
      return `archived task ${event.task}`;
    case "delivery.attempted": {
      if (event.channel === "run") return `passed ${item} to a run of ${event.to}`;
      if (event.channel === "hook" && event.outcome === "plugin_delivered") return `was told of ${item} by its hook`;
      return `tried to deliver ${item}${more}: ${attemptText({ ...event, to: event.to ?? "anyone" }, 160)}`;
    }
    case "delivery.acknowledged":
      return `saw ${item}`;
    case "post.made":
      return `wrote ${event.kind} ${event.post}${event.to ? ` to ${event.to}` : ""}${words}`;
    case "post.acknowledged":
      return `${post?.blocker ? "dismissed" : "acknowledged"} ${item}`;
    case "post.closed":
      return `closed ${item} as ${event.how}`;
    case "round.closed":
      return `closed the round of guidance and checkpoints${place(event.project)}`;
    case "task.imported":
    case "post.imported":
      return `imported ${item}`;
    case "board.imported":
      return `ran an import (${oneLine(event.format)})`;
    case "agent.described":
      return `described the agent ${event.name}`;
    case "coordinator.set":
      return `made ${event.name ?? "nobody"} the coordinator${place(event.project)}`;
    case "files.reserved":
    case "files.unreserved":
      return `${event.type.slice("files.".length)} ${quoted(event.globs.join(", "), 100)}`;
    case "constitution.read":
      return "read the constitution";
    case "delivery.renewed":
      return `asked to wake ${event.to} for task ${event.task}${more}`;
    case "delivery.returned":
      return `took task ${event.task} back from a run that only looked at it`;
    case "delivery.stalled":
      return `told the person that task ${event.task} stands still`;
    case "delivery.unclaimed":
      return `reported task ${event.task} as seen but unclaimed`;
    case "delivery.orphaned":
      return `reported that the holder of task ${event.task} has gone`;
    case "agent.added":
      return `added the agent ${event.name}`;
    case "agent.removed":
      return `removed the agent ${event.name}`;
    case "project.added":
      return `placed the project ${event.name} in ${quoted(event.root, 200)}`;
    case "task.rehomed":
      return `moved task ${event.task} to ${event.workTree ? quoted(event.workTree, 200) : "the main checkout"}`;
    case "journal.recovered":
      return `recovered the journal: ${oneLine(event.reason)}`;
    default:
      return event.type;
  }
}
