import * as z from "zod";
import { callerViewOf } from "../../context/context.ts";
import { LIST_LENGTH } from "../../features/items/list-replies.ts";
import { reservationsReply, reservedReply, unreservedReply } from "../../features/reservations/replies.ts";
import { reservations, reserve, unreserve } from "../../features/reservations/reserve.ts";
import { flag, limit, list, type Tool, text, tool } from "../tool.ts";

export const RESERVATION_TOOLS: Record<string, Tool> = {
  bridge_reserve: tool({
    description:
      "Reserve files, folders or globs that you will change, so that other agents are warned. " +
      "Without `globs`, lists the reservations.",
    input: {
      globs: list,
      minutes: z.number().optional(),
      release: flag.describe("Give these up instead, or all of yours"),
      limit,
      project: text,
    },
    async run({ globs = [], minutes, release, limit = LIST_LENGTH }, context) {
      if (release) return unreservedReply(await unreserve(context, globs));
      if (globs.length > 0) return reservedReply(await reserve(context, globs, minutes), callerViewOf(context));
      return reservationsReply(await reservations(context), callerViewOf(context), limit);
    },
  }),
};
