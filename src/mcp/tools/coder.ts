import * as z from "zod";
import { checkpointReply } from "../../features/guidance/checkpoint-replies.ts";
import { checkpoint } from "../../features/guidance/checkpoints.ts";
import { acknowledgeGuidance, readGuidance } from "../../features/guidance/guidance.ts";
import { acknowledgedReply, guidanceReply } from "../../features/guidance/guidance-replies.ts";
import { LIST_LENGTH } from "../../features/items/list-replies.ts";
import { id, limit, list, type Tool, task_id, text, tool } from "../tool.ts";

export const CODER_TOOLS: Record<string, Tool> = {
  write_checkpoint: tool({
    description:
      "Tell your advisor where you stand: at the start, a plan, a finding, a commit, a test result, a blocker and the end. Returns any guidance that waits.",
    input: {
      summary: z.string().describe("What happened"),
      findings: text,
      next: text,
      blocker: text.describe("Only if you cannot go on; alerts the advisor"),
      tags: list,
      answers: list.describe("Each starts with its question's number: 12.1: Yes"),
      task_id,
    },
    async run(args, context) {
      const post = await checkpoint(context, { ...args, task: args.task_id, wake: true });
      return checkpointReply(post, await readGuidance(context, LIST_LENGTH), context);
    },
  }),
  read_guidance: tool({
    description: "Read the advisor's guidance that you have not acknowledged.",
    input: { limit },
    isReadOnly: true,
    run: async (args, context) =>
      guidanceReply(await readGuidance(context, args.limit ?? LIST_LENGTH), undefined, context),
  }),
  ack_guidance: tool({
    description: "Acknowledge guidance that you have read. Without ids, all that waits.",
    input: { ids: z.array(id).optional() },
    run: async (args, context) => acknowledgedReply(await acknowledgeGuidance(context, args.ids), context),
  }),
};
