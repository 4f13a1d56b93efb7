import * as z from "zod";
import { isBridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { LEVELS, PRIORITIES, STATUSES } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { acknowledgeGuidance } from "../../features/guidance/guidance.ts";
import { acknowledgedReply } from "../../features/guidance/guidance-replies.ts";
import { showReply } from "../../features/inbox/show-reply.ts";
import { inboxReply, LIST_LENGTH, STATUS_LENGTH, statusReply } from "../../features/items/list-replies.ts";
import { inbox, summary } from "../../features/items/read.ts";
import { boardReply } from "../../features/tasks/board-reply.ts";
import { type ChangeRequest, change } from "../../features/tasks/change.ts";
import { depend } from "../../features/tasks/depend.ts";
import { board } from "../../features/tasks/list-tasks.ts";
import { send } from "../../features/tasks/send.ts";
import { changedReply, sentReply, taskReply } from "../../features/tasks/task-replies.ts";
import { wait } from "../../features/tasks/wait.ts";
import { agentsReply } from "../../features/team/replies.ts";
import { agents } from "../../features/team/roster.ts";
import type { Reply } from "../../replies/reply.ts";
import { flag, id, limit, list, type Tool, task_id, text, tool } from "../tool.ts";

/** Hosts give up on a tool call after a minute or so. */
const MAX_WAIT_SECONDS = 30;
const UPDATE_ACTIONS = ["fail", "release", "cancel", "reassign", "reopen", "depend", "comment"] as const;

const ids = z.array(id).optional();

async function step(
  context: Context,
  args: Omit<ChangeRequest, "wake"> & { task_id?: string; no_wake?: boolean },
): Promise<Reply> {
  return changedReply(await change(context, { ...args, id: args.task_id, wake: !args.no_wake }), args.action, context);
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
    run: async (args, context) => sentReply(await send(context, { ...args, wake: !args.no_wake }), context),
  }),
  bridge_inbox: tool({
    description: "List what waits for you: tasks, questions, answers, reviews, results.",
    input: { limit },
    isReadOnly: true,
    run: async (args, context) => inboxReply(await inbox(context, args.limit ?? LIST_LENGTH), context),
  }),
  bridge_show: tool({
    description: "Read a task and its thread.",
    input: { task_id, full: flag, project: text },
    isReadOnly: true,
    run: (args, context) => showReply(context, args.task_id, args),
  }),
  bridge_claim: tool({
    description: "Take a task before working on it. Without an id, takes the most urgent.",
    input: { task_id },
    run: (args, context) => step(context, { ...args, action: "claim" }),
  }),
  bridge_done: tool({
    description: "Finish a task that you claimed. The sender gets the result.",
    input: { task_id, result: text, files: list, no_wake: flag },
    run: (args, context) => step(context, { ...args, action: "done", body: args.result }),
  }),
  bridge_question: tool({
    description: "Ask a task's sender something. The task is parked until the answer.",
    input: { task_id, body: z.string(), no_wake: flag },
    run: (args, context) => step(context, { ...args, action: "question" }),
  }),
  bridge_answer: tool({
    description: "Answer a question on a task that you sent.",
    input: { task_id, body: z.string(), no_wake: flag },
    run: (args, context) => step(context, { ...args, action: "answer" }),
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
    run: (args, context) => step(context, { ...args, action: args.verdict ?? "review" }),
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
    async run({ action, ...args }, context) {
      if (action === "depend") {
        return changedReply(await depend(context, { ...args, id: args.task_id, wake: !args.no_wake }), action, context);
      }
      if (args.after?.length || args.drop?.length)
        throw badInput(`${action} takes no after or drop.`, 'Use the action "depend".');
      if (action === "handoff") {
        const { handoffReply } = await import("../../features/limits/handoff-reply.ts");
        return handoffReply(context, { ...args, id: args.task_id, wake: !args.no_wake });
      }
      if (action !== "ack") return step(context, { ...args, action });
      return acknowledgedReply(await acknowledgeGuidance(context, args.task_id ? [args.task_id] : []), context);
    },
  }),
  bridge_wait: tool({
    description: "Wait up to 30 s until a task closes or needs you, or reaches `status`.",
    input: { task_id, status: z.enum(STATUSES).optional(), timeout_seconds: limit },
    isReadOnly: true,
    async run({ task_id: id, status, timeout_seconds = MAX_WAIT_SECONDS }, context, signal) {
      try {
        return await taskReply(
          await wait(context, { id, status, timeoutSeconds: Math.min(timeout_seconds, MAX_WAIT_SECONDS), signal }),
          context,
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
    run: async (args, context) =>
      boardReply(await board(context, args), context, { ...args, limit: args.limit ?? LIST_LENGTH }),
  }),
  bridge_status: tool({
    description: "Your name and project, counts, and your most urgent items.",
    input: {},
    isReadOnly: true,
    run: async (_, context) => statusReply(await summary(context, STATUS_LENGTH), context, {}),
  }),
  bridge_agents: tool({
    description: "List who can be sent a task, and what each is doing.",
    input: {},
    isReadOnly: true,
    run: async (_, context) => agentsReply(await agents(context)),
  }),
};
