import * as z from "zod";
import { PRIORITIES } from "../../board/task.ts";
import { checkpoints } from "../../operations/checkpoints.ts";
import { guide } from "../../operations/guide.ts";
import { overview } from "../../operations/overview.ts";
import { noteAdvisor, reset } from "../../operations/rounds.ts";
import { checkpointsReply } from "../../present/checkpoints.ts";
import { guidedReply, resetReply } from "../../present/guidance.ts";
import { LIST_LENGTH } from "../../present/lists.ts";
import { overviewReply } from "../../present/overview.ts";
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
    run: async (args, bridge) =>
      guidedReply(await guide(bridge, { ...args, to: args.target_agent, wake: !args.no_wake }), bridge),
  }),
  read_checkpoints: tool({
    description: "Read the latest reports of the coding agents: what happened, findings, next steps and blockers.",
    input: { limit, since, tags: list, agent: text, task_id, all: flag.describe("Closed rounds too"), project },
    isReadOnly: true,
    async run(args, bridge) {
      await noteAdvisor(bridge);
      const filter = { ...args, task: args.task_id, limit: args.limit ?? LIST_LENGTH };
      return checkpointsReply(await checkpoints(bridge, filter), bridge);
    },
  }),
  get_bridge_status: tool({
    description:
      "Start here: each agent's state and last checkpoint, blockers, and who has acknowledged which guidance.",
    input: { project },
    isReadOnly: true,
    async run(_, bridge) {
      await noteAdvisor(bridge);
      return overviewReply(await overview(bridge), bridge);
    },
  }),
  reset_bridge: tool({
    description: "Close this round of guidance and checkpoints. Tasks, memory and the history stay.",
    input: { project },
    run: async (_, bridge) => resetReply(await reset(bridge)),
  }),
};
