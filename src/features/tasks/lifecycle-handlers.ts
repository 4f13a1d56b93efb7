import { badInput } from "../../base/input.ts";
import type { Action } from "../../board/model/lifecycle.ts";
import type { Context } from "../../context/context.ts";
import { dataReply, type Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import type { Call } from "../../verbs/verb.ts";
import { taskJson } from "../items/task-json.ts";
import { type ChangeRequest, change } from "./change.ts";
import { type SendRequest, send } from "./send.ts";
import { changedReply, sentReply } from "./task-replies.ts";
import { withText } from "./with-text.ts";

export async function sendTask(
  context: Context,
  { plan, text, ...request }: SendRequest & { plan?: object[]; text?: string },
  { face }: Call,
): Promise<Reply<Shape<"Task">>> {
  if (plan?.length) return (await import("./plan.ts")).sendInPlaceOfOne(context, plan, request);
  // An unset shell variable would let the task start at once.
  if (face === "cli" && request.after?.length === 0)
    throw badInput("--after names no task.", "Give an id, or leave it out.");
  const sent = await send(context, face === "cli" ? withText(request, text) : request);
  return face === "cli" || face === "mcp" ? sentReply(sent, context) : dataReply(await taskJson(sent.task, context));
}

export async function takeStep(
  context: Context,
  { result, verdict, ...given }: ChangeRequest & { result?: string; verdict?: Action },
  call: Call,
): Promise<Reply<Shape<"Task">>> {
  const { face, wantsData } = call;
  const { action, body } = given;
  if (result !== undefined && body !== undefined) throw badInput("result and body are the same thing.", "Give one.");
  const request = { ...given, action: verdict ?? action, body: result ?? body };
  const task = await change(context, request);
  if (action === "land" || action === "undo")
    return (await import("../landing/steps.ts")).outcomeReply(task, action, context, call);
  // A claim's JSON also has the reservations that it meets.
  return wantsData && face !== "cli"
    ? dataReply(await taskJson(task, context))
    : changedReply(task, request.action, context);
}

/** One id gets the reply of any other step, and several get a list. */
export async function cancel(
  context: Context,
  request: ChangeRequest & { others?: string[] },
  call: Call,
): Promise<Reply> {
  const { others = [], ...given } = request;
  const ids = [...(given.id?.split(",") ?? []), ...others];
  if (ids.length < 2 || call.face === "http") return takeStep(context, given, call);
  return (await import("./cancel.ts")).cancelTasks(context, { ...given, ids });
}
