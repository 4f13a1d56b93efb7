import { commandOf, inShort } from "../../base/suggestion.ts";
import { shorten } from "../../base/text.ts";
import { isoTime } from "../../base/time.ts";
import type { Board } from "../../board/model/board.ts";
import { isPost } from "../../board/model/post.ts";
import type { Task } from "../../board/model/task.ts";
import { sharesCode } from "../../board/model/workflow.ts";
import { questionOf, roundOf } from "../../board/tasks/calls.ts";
import type { Context } from "../../context/context.ts";
import { digest } from "../../delivery/event-hooks/backlog.ts";
import { dataReply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { textOf } from "../items/read.ts";
import { requestJson } from "../items/requests.ts";
import { eachJson } from "../items/task-json.ts";
import { type Need, needs } from "./needs.ts";
import { isWindow } from "./windows.ts";
import { stepFor } from "./wording.ts";

const MAX_CHARACTERS = 4000;

export async function needsJson(all: Need[], context: Context, limit?: number): Promise<Shape<"Needs">> {
  const needs = await eachJson(all.slice(0, limit), (need) => needJson(need, context));
  return { needs, total: all.length, yours: all.filter(({ isYours }) => isYours).length };
}

async function needJson(need: Need, context: Context): Promise<Shape<"Need">> {
  const { kind, item, task, request, limit, by, at, waitingFor, isYours, actions } = need;
  const isTask = !isWindow(item) && !isPost(item);
  const whole = await textOf(context, need.text);
  // Nobody can decide on a part of a request.
  const text = request ? whole : shorten(whole, MAX_CHARACTERS);
  const json = {
    ...{ kind, id: item.id, cause: digest(need.cause), others: need.others.map(({ id }) => id) },
    subject: !isWindow(item) && isPost(item) ? shorten(await textOf(context, item.body), 200) : item.subject,
    ...{ text, isCut: text !== whole, by, at, waitingFor, isYours, actions, priority: item.priority },
    ...need.place,
    taskId: task?.id ?? null,
    round: isTask ? roundOf(item) : 0,
    question: isTask ? questionOf(item) : 0,
    workflowId: isTask ? (item.workflow ? item.id : (item.step?.workflow ?? null)) : null,
    code: isTask && (kind === "approval" || item.landing?.hold) ? codeOf(item, context.store.state) : null,
    hold: isTask ? item.landing?.hold?.reason : undefined,
    deadEnd: need.deadEnd ?? null,
    limit: limit
      ? { reason: limit.reason, until: limit.until ? isoTime(limit.until) : null, paused: limit.paused ?? null }
      : null,
    request: request && requestJson(request),
    commands:
      task && actions.includes("workflow allow")
        ? (await import("../workflows/commands.ts")).commandsOf(task, context)
        : undefined,
  };
  return { ...json, next: inShort(commandOf(stepFor(json))) };
}

function codeOf(task: Task, board: Board): Shape<"Need">["code"] {
  if (sharesCode(task, board)) return { files: null, added: null, removed: null, check: null };
  const { landing, code } = task;
  const size = landing?.size ?? { files: code?.handIn?.total ?? 0, added: null, removed: null };
  return size.files > 0 ? { ...size, check: landing?.check?.result ?? null } : null;
}

export async function needsReply(context: Context, { limit }: { limit?: number }) {
  return dataReply(await needsJson(await needs(context), context, limit));
}
