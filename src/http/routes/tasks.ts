import * as z from "zod";
import { badInput } from "../../base/input.ts";
import { type Action, TRANSITIONS } from "../../board/model/lifecycle.ts";
import { LEVELS, PRIORITIES, STATUSES } from "../../board/model/task.ts";
import { possibleActions } from "../../board/tasks/decide.ts";
import { callerViewOf } from "../../context/context.ts";
import { whyReply } from "../../features/delivery/replies.ts";
import { why } from "../../features/delivery/why.ts";
import { show } from "../../features/items/read.ts";
import { listJson, taskJson, taskSummaryJson } from "../../features/items/task-json.ts";
import { change } from "../../features/tasks/change.ts";
import { dismiss } from "../../features/tasks/dismiss.ts";
import { board } from "../../features/tasks/list-tasks.ts";
import { send } from "../../features/tasks/send.ts";
import { wait } from "../../features/tasks/wait.ts";
import { flag, limit, list, text, wake, whole, yes } from "../input.ts";
import { route } from "../route.ts";
import { Task, Tasks, Why } from "../shapes.ts";

const status = z.enum(STATUSES).optional();

/** What each step takes beside its text. */
const EXTRAS: Partial<Record<Action, z.ZodRawShape>> = {
  review: { reviewer: text, verdict: z.enum(["approve", "changes"]).optional(), force: flag },
  approve: { force: flag.describe("Although the code has changed since it was handed in") },
  done: { result: text, files: list },
  reassign: { to: z.string() },
};

export const TASK_ROUTES = [
  route({
    at: "GET /api/tasks",
    summary: "The open tasks, most urgent first",
    query: { status, ready: yes, all: yes.describe("Every project's, closed and archived too"), limit, offset: limit },
    reply: Tasks,
    async run({ context, query }) {
      const tasks = await board(context, query);
      return listJson(tasks.slice(query.offset).slice(0, query.limit), tasks.length, (task) =>
        taskSummaryJson(task, context),
      );
    },
  }),
  route({
    at: "POST /api/tasks",
    summary: "Send a task. With a `key` that has been used, it gives that task and stores nothing",
    body: {
      ...{ subject: z.string(), to: text, body: text, files: list, skill: text, after: list, reviewer: text },
      ...{ priority: z.enum(PRIORITIES).optional(), permissions: z.enum(LEVELS).optional(), key: text, wake },
    },
    reply: Task,
    status: 201,
    run: async ({ context, body }) => taskJson((await send(context, body)).task, context),
  }),
  route({
    at: "GET /api/tasks/{id}",
    summary: "A task with its thread. That is the caller's receipt for it",
    reply: Task,
    run: async ({ context, id }) => taskJson(await show(context, id), context),
  }),
  route({
    at: "GET /api/tasks/{id}/why",
    summary: "Why a task stands where it does",
    reply: Why,
    async run({ context, id }) {
      const explanation = await why(context, id);
      const actions = possibleActions(explanation.task, callerViewOf(context));
      return { ...((await whyReply(explanation, context).json()) as object), actions };
    },
  }),
  route({
    at: "GET /api/tasks/{id}/wait",
    summary: "The task, once it has closed or needs the caller; 504 after `timeout` seconds",
    query: { status, timeout: whole(3600).default(30) },
    reply: Task,
    async run({ context, id, query, c }) {
      const request = { id, status: query.status, timeoutSeconds: query.timeout, signal: c.req.raw.signal };
      return taskJson(await wait(context, request), context);
    },
  }),
  route({
    at: "POST /api/tasks/{id}/dismiss",
    summary: "Take the news of a task, such as its failure, out of the caller's inbox",
    reply: z.object({ dismissed: z.array(z.string()) }),
    run: async ({ context, id }) => ({ dismissed: await dismiss(context, { ids: [id] }) }),
  }),
  ...(Object.keys(TRANSITIONS) as Action[]).map((action) =>
    route({
      at: `POST /api/tasks/{id}/${action}`,
      summary: `Have a task ${TRANSITIONS[action].done}, as ${TRANSITIONS[action].who === "anyone" ? "anyone" : `its ${TRANSITIONS[action].who}`}`,
      body: { body: text, wake, ...EXTRAS[action] },
      reply: Task,
      async run({ context, id, body }) {
        const { result, verdict, ...rest } = body as typeof body & { result?: string; verdict?: Action };
        if (result !== undefined && rest.body !== undefined)
          throw badInput("result and body are the same thing.", "Give one.");
        return taskJson(
          await change(context, { ...rest, body: result ?? rest.body, action: verdict ?? action, id }),
          context,
        );
      },
    }),
  ),
];
