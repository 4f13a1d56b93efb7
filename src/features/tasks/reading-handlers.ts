import { isBridgeError } from "../../base/errors.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { dataReply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import type { Call } from "../../verbs/verb.ts";
import { dismissedReply } from "../items/list-replies.ts";
import { listJson, taskSummaryJson } from "../items/task-json.ts";
import { boardReply } from "./board-reply.ts";
import { type DependRequest, depend } from "./depend.ts";
import { dismiss } from "./dismiss.ts";
import { lanes } from "./lanes.ts";
import { type BoardRequest, board } from "./list-tasks.ts";
import { changedReply, taskReply } from "./task-replies.ts";
import { type WaitRequest, wait } from "./wait.ts";

/** Hosts give up on a tool call after a minute or so. */
const MAX_TOOL_SECONDS = 30;

export async function changeDependencies(context: Context, request: DependRequest) {
  return changedReply(await depend(context, request), "depend", context);
}

export async function dismissNews(context: Context, { ids = [], all }: { ids?: string[]; all?: boolean }) {
  return dismissedReply(await dismiss(context, { ids, all }));
}

export async function listTasks(context: Context, request: BoardRequest) {
  return boardReply(await board(context, request), context, request);
}

export async function listLanes(context: Context, { limit }: { limit: number }) {
  const shown = [];
  for (const { status, tasks, archived } of lanes(context))
    shown.push({
      status,
      archived,
      ...(await listJson(tasks.slice(0, limit), tasks.length + archived, (task) => taskSummaryJson(task, context))),
    });
  return dataReply({ lanes: shown });
}

export async function waitForTask(
  context: Context,
  request: WaitRequest,
  { face, signal }: Call,
): Promise<Reply<Shape<"Task">>> {
  if (face !== "mcp") return taskReply(await wait(context, { ...request, signal }), context);
  const timeoutSeconds = Math.min(request.timeoutSeconds ?? MAX_TOOL_SECONDS, MAX_TOOL_SECONDS);
  try {
    return await taskReply(await wait(context, { ...request, timeoutSeconds, signal }), context);
  } catch (error) {
    // Running out of time is the tool's usual outcome, not a failure.
    if (!isBridgeError(error) || error.code !== "TIMEOUT") throw error;
    return { parts: [error.message], more: error.next, json: () => Promise.reject(error) };
  }
}
