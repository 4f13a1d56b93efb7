import * as z from "zod";
import { STATUSES } from "../../board/model/task.ts";
import { SEARCH_KINDS } from "../../board/posts/search-kinds.ts";
import { searchReply } from "../../features/history/search-reply.ts";
import { LIST_LENGTH } from "../../features/items/list-replies.ts";
import { flag, limit, type Tool, text, tool } from "../tool.ts";

export const SEARCH_TOOLS: Record<string, Tool> = {
  bridge_search: tool({
    description:
      "Find tasks, guidance, checkpoints, messages and memory, archived ones too, that have all the words of `query`, " +
      "taken literally. `all` adds other projects.",
    input: {
      query: z.string(),
      phrase: flag,
      kind: z.enum(SEARCH_KINDS).optional(),
      status: z.enum(STATUSES).optional(),
      from: text,
      to: text,
      since: text.describe("2h, 7d or an ISO date"),
      all: flag,
      limit,
      project: text,
    },
    isReadOnly: true,
    run: (args, context) => searchReply(context, { ...args, limit: args.limit ?? LIST_LENGTH }),
  }),
};
