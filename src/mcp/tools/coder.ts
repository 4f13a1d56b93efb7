import * as z from "zod";
import { checkpoint } from "../../operations/checkpoints.ts";
import { acknowledgeGuidance, readGuidance } from "../../operations/guidance.ts";
import { checkpointReply } from "../../present/checkpoints.ts";
import { acknowledgedReply, guidanceReply } from "../../present/guidance.ts";
import { LIST_LENGTH } from "../../present/lists.ts";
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
    async run(args, bridge) {
      const post = await checkpoint(bridge, { ...args, task: args.task_id, wake: true });
      return checkpointReply(post, await readGuidance(bridge, LIST_LENGTH), bridge);
    },
  }),
  read_guidance: tool({
    description: "Read the advisor's guidance that you have not acknowledged.",
    input: { limit },
    isReadOnly: true,
    run: async (args, bridge) =>
      guidanceReply(await readGuidance(bridge, args.limit ?? LIST_LENGTH), undefined, bridge),
  }),
  ack_guidance: tool({
    description: "Acknowledge guidance that you have read. Without ids, all that waits.",
    input: { ids: z.array(id).optional() },
    run: async (args, bridge) => acknowledgedReply(await acknowledgeGuidance(bridge, args.ids), bridge),
  }),
};
