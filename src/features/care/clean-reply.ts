import { badInput } from "../../base/input.ts";
import type { Context } from "../../context/context.ts";
import { cleanReply } from "../tasks/board-reply.ts";
import { type CleanRequest, clean } from "./clean.ts";

export async function cleanUp(context: Context, request: CleanRequest) {
  if (request.all && request.days !== undefined)
    throw badInput("days cannot be used with all.", "Leave one of them out.");
  return cleanReply(await clean(context, request), context, request);
}
