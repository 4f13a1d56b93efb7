import * as z from "zod";
import { PRIORITIES } from "../../board/model/task.ts";
import { checkpointsReply } from "../../features/guidance/checkpoint-replies.ts";
import { checkpoints } from "../../features/guidance/checkpoints.ts";
import { guidedReply, resetReply } from "../../features/guidance/guidance-replies.ts";
import { guide } from "../../features/guidance/guide.ts";
import { overview } from "../../features/guidance/overview.ts";
import { overviewReply } from "../../features/guidance/overview-reply.ts";
import { noteAdvisor, reset } from "../../features/guidance/rounds.ts";
import { LIST_LENGTH } from "../../features/items/list-replies.ts";
import { flag, id, limit, list, since, type Tool, task_id, text, tool } from "../tool.ts";

const project = text.describe("Only this project");

export const ADVISOR_TOOLS: Record<string, Tool> = {
  write_guidance: tool({
    description:
      "Steer a coding agent, even in the middle of its turn. It cannot see this conversation. get_bridge_status shows who has acknowledged.",
    input: {
      directive: text.describe("What to do. Required, unless you only withdraw"),
      questions: list.describe("Answered in a checkpoint"),
      approvals: list.describe("Actions that you permit"),
      priority: z
        .enum(PRIORITIES)
        .optional()
        .describe("urgent wakes an idle agent; blocker also keeps it from finishing until it acknowledges"),
      target_agent: text.describe("A name, or all (the default)"),
      replaces: z.array(id).optional().describe("Older guidance that this takes the place of"),
      withdraw: z.array(id).optional().describe("Older guidance to take back"),
      project,
      no_wake: flag,
    },
    run: async (args, context) =>
      guidedReply(await guide(context, { ...args, to: args.target_agent, wake: !args.no_wake }), context),
  }),
  read_checkpoints: tool({
    description: "Read the latest reports of the coding agents: what happened, findings, next steps and blockers.",
    input: { limit, since, tags: list, agent: text, task_id, all: flag.describe("Closed rounds too"), project },
    isReadOnly: true,
    async run(args, context) {
      await noteAdvisor(context);
      const filter = { ...args, task: args.task_id, limit: args.limit ?? LIST_LENGTH };
      return checkpointsReply(await checkpoints(context, filter), context);
    },
  }),
  get_bridge_status: tool({
    description:
      "Start here: each agent's state and last checkpoint, blockers, and who has acknowledged which guidance.",
    input: { project },
    isReadOnly: true,
    async run(_, context) {
      await noteAdvisor(context);
      return overviewReply(await overview(context), context);
    },
  }),
  reset_bridge: tool({
    description: "Close this round of guidance and checkpoints. Tasks, memory and the history stay.",
    input: { project },
    run: async (_, context) => resetReply(await reset(context)),
  }),
};
