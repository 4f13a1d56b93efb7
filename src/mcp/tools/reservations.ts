import * as z from "zod";
import { situationOf } from "../../operations/bridge.ts";
import { reservations, reserve, unreserve } from "../../operations/reserve.ts";
import { LIST_LENGTH } from "../../present/lists.ts";
import { reservationsReply, reservedReply, unreservedReply } from "../../present/reservations.ts";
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
    async run({ globs = [], minutes, release, limit = LIST_LENGTH }, bridge) {
      if (release) return unreservedReply(await unreserve(bridge, globs));
      if (globs.length > 0) return reservedReply(await reserve(bridge, globs, minutes), situationOf(bridge));
      return reservationsReply(await reservations(bridge), situationOf(bridge), limit);
    },
  }),
};
