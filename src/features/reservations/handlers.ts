import { badInput } from "../../base/input.ts";
import type { Context } from "../../context/context.ts";
import { callerViewOf } from "../../context/context.ts";
import type { Call } from "../../verbs/verb.ts";
import { reservationsReply, reservedReply, unreservedReply } from "./replies.ts";
import { reservations, reserve, unreserve } from "./reserve.ts";

interface ReserveRequest {
  globs?: string[];
  minutes?: number;
  all?: boolean;
  limit?: number;
}

export async function reserveFiles(
  context: Context,
  { globs = [], minutes, all, limit }: ReserveRequest,
  { face }: Call,
) {
  if (globs.length > 0) return reservedReply(await reserve(context, globs, minutes), callerViewOf(context));
  if (face === "cli" && minutes !== undefined)
    throw badInput("--minutes was given, but no files.", "Run `agentbridge reserve PATH --minutes N`.");
  return reservationsReply(await reservations(context, all), callerViewOf(context), limit);
}

export async function unreserveFiles(context: Context, { globs = [] }: { globs?: string[] }) {
  return unreservedReply(await unreserve(context, globs));
}
