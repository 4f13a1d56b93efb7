import * as z from "zod";
import { isBridgeError } from "../../board/errors.ts";
import { badInput } from "../../board/input.ts";
import { LEVELS, PRIORITIES, STATUSES } from "../../board/task.ts";
import type { Bridge } from "../../operations/bridge.ts";
import { type ChangeRequest, change } from "../../operations/change.ts";
import { depend } from "../../operations/depend.ts";
import { acknowledgeGuidance } from "../../operations/guidance.ts";
import { board } from "../../operations/list-tasks.ts";
import { inbox, summary } from "../../operations/read.ts";
import { agents } from "../../operations/roster.ts";
import { send } from "../../operations/send.ts";
import { wait } from "../../operations/wait.ts";
import { boardReply } from "../../present/board.ts";
import { acknowledgedReply } from "../../present/guidance.ts";
import { showReply } from "../../present/item.ts";
import { inboxReply, LIST_LENGTH, STATUS_LENGTH, statusReply } from "../../present/lists.ts";
import type { Reply } from "../../present/reply.ts";
import { changedReply, sentReply, taskReply } from "../../present/task.ts";
import { agentsReply } from "../../present/team.ts";
import { flag, id, limit, list, type Tool, task_id, text, tool } from "../tool.ts";

/** Hosts give up on a tool call after a minute or so. */
const MAX_WAIT_SECONDS = 30;
const UPDATE_ACTIONS = ["fail", "release", "cancel", "reassign", "reopen", "depend", "comment"] as const;

const ids = z.array(id).optional();

async function step(
  bridge: Bridge,
  args: Omit<ChangeRequest, "wake"> & { task_id?: string; no_wake?: boolean },
): Promise<Reply> {
  return changedReply(await change(bridge, { ...args, id: args.task_id, wake: !args.no_wake }), args.action, bridge);
}

export const BOARD_TOOLS: Record<string, Tool> = {
  bridge_send: tool({
    description:
      "Give a task to another agent, which is woken if it is not running. Without `to`, anyone may claim it.",
    input: {
      subject: z.string(),
      to: text,
      body: text.describe("All it needs: it cannot see your conversation"),
      files: list,
      priority: z.enum(PRIORITIES).optional(),
      reviewer: text.describe("Who must approve the work; set it when the user wants a review"),
      permissions: z.enum(LEVELS).optional(),
      after: ids.describe("Tasks that must complete first"),
      skill: text.describe("Picks the agent, if no `to`"),
      key: text.describe("Makes a repeated send harmless"),
      project: text,
      no_wake: flag,
    },
    run: async (args, bridge) => sentReply(await send(bridge, { ...args, wake: !args.no_wake }), bridge),
  }),
  bridge_inbox: tool({
    description: "List what waits for you: tasks, questions, answers, reviews, results.",
    input: { limit },
    isReadOnly: true,
    run: async (args, bridge) => inboxReply(await inbox(bridge, args.limit ?? LIST_LENGTH), bridge),
  }),
  bridge_show: tool({
    description: "Read a task and its thread.",
    input: { task_id, full: flag, project: text },
    isReadOnly: true,
    run: (args, bridge) => showReply(bridge, args.task_id, args),
  }),
  bridge_claim: tool({
    description: "Take a task before working on it. Without an id, takes the most urgent.",
    input: { task_id },
    run: (args, bridge) => step(bridge, { ...args, action: "claim" }),
  }),
  bridge_done: tool({
    description: "Finish a task that you claimed. The sender gets the result.",
    input: { task_id, result: text, files: list, no_wake: flag },
    run: (args, bridge) => step(bridge, { ...args, action: "done", body: args.result }),
  }),
  bridge_question: tool({
    description: "Ask a task's sender something. The task is parked until the answer.",
    input: { task_id, body: z.string(), no_wake: flag },
    run: (args, bridge) => step(bridge, { ...args, action: "question" }),
  }),
  bridge_answer: tool({
    description: "Answer a question on a task that you sent.",
    input: { task_id, body: z.string(), no_wake: flag },
    run: (args, bridge) => step(bridge, { ...args, action: "answer" }),
  }),
  bridge_review: tool({
    description: "Ask for a review of your work or, with `verdict`, give one.",
    input: {
      task_id,
      body: text,
      reviewer: text,
      verdict: z.enum(["approve", "changes"]).optional(),
      force: flag,
      no_wake: flag,
    },
    run: (args, bridge) => step(bridge, { ...args, action: args.verdict ?? "review" }),
  }),
  bridge_update: tool({
    description:
      "As assignee: fail or release a task. As sender: cancel, reassign (`to`), reopen, or depend (add `after`, or `drop`). Either: handoff (`to`), with a brief. Anyone: comment. ack: acknowledge guidance.",
    input: {
      action: z.enum([...UPDATE_ACTIONS, "handoff", "ack"]),
      task_id,
      body: text,
      to: text,
      after: ids,
      drop: ids,
      no_wake: flag,
    },
    async run({ action, ...args }, bridge) {
      if (action === "depend") {
        return changedReply(await depend(bridge, { ...args, id: args.task_id, wake: !args.no_wake }), action, bridge);
      }
      if (args.after?.length || args.drop?.length)
        throw badInput(`${action} takes no after or drop.`, 'Use the action "depend".');
      if (action === "handoff") {
        const { handoffReply } = await import("../../present/handoff.ts");
        return handoffReply(bridge, { ...args, id: args.task_id, wake: !args.no_wake });
      }
      if (action !== "ack") return step(bridge, { ...args, action });
      return acknowledgedReply(await acknowledgeGuidance(bridge, args.task_id ? [args.task_id] : []), bridge);
    },
  }),
  bridge_wait: tool({
    description: "Wait up to 30 s until a task closes or needs you, or reaches `status`.",
    input: { task_id, status: z.enum(STATUSES).optional(), timeout_seconds: limit },
    isReadOnly: true,
    async run({ task_id: id, status, timeout_seconds = MAX_WAIT_SECONDS }, bridge, signal) {
      try {
        return await taskReply(
          await wait(bridge, { id, status, timeoutSeconds: Math.min(timeout_seconds, MAX_WAIT_SECONDS), signal }),
          bridge,
        );
      } catch (error) {
        // Running out of time is this tool's usual outcome, not a failure.
        if (!isBridgeError(error) || error.code !== "TIMEOUT") throw error;
        return { parts: [error.message], more: error.next, json: () => undefined };
      }
    },
  }),
  bridge_board: tool({
    description: "List this project's open tasks. `all` adds other projects and closed tasks; `ready`: claimable only.",
    input: { all: flag, ready: flag, status: z.enum(STATUSES).optional(), limit, project: text },
    isReadOnly: true,
    run: async (args, bridge) =>
      boardReply(await board(bridge, args), bridge, { ...args, limit: args.limit ?? LIST_LENGTH }),
  }),
  bridge_status: tool({
    description: "Your name and project, counts, and your most urgent items.",
    input: {},
    isReadOnly: true,
    run: async (_, bridge) => statusReply(await summary(bridge, STATUS_LENGTH), bridge, {}),
  }),
  bridge_agents: tool({
    description: "List who can be sent a task, and what each is doing.",
    input: {},
    isReadOnly: true,
    run: async (_, bridge) => agentsReply(await agents(bridge)),
  }),
};
