import * as z from "zod";
import { BridgeError } from "../../base/errors.ts";
import { HUMAN } from "../../base/names.ts";
import { quoted } from "../../base/text.ts";
import { PRIORITIES } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { checkpoint, checkpoints } from "../../features/guidance/checkpoints.ts";
import { acknowledgeGuidance, givenGuidance, readGuidance } from "../../features/guidance/guidance.ts";
import { guide } from "../../features/guidance/guide.ts";
import { postJson, postListJson } from "../../features/items/post-json.ts";
import { requirePost, showPost } from "../../features/items/posts.ts";
import { message, messages } from "../../features/notes/messages.ts";
import { all, limit, list, since, text, wake, yes } from "../input.ts";
import { route } from "../route.ts";
import { Checkpoint, Checkpoints, Guidance, GuidanceList, Message, Messages } from "../shapes.ts";

const priority = z.enum(PRIORITIES).optional();
const closed = yes.describe("Also what was withdrawn or replaced, and earlier rounds");

export const POST_ROUTES = [
  route({
    at: "GET /api/guidance",
    summary: "For the person, the guidance that stands. For an agent, what waits for it, or with `given`, its own",
    query: { all, closed, given: yes, limit },
    reply: GuidanceList,
    async run({ context, query: { closed, given, limit } }) {
      const isAuthors = given || closed || context.caller.actor.name === HUMAN;
      const found = await (isAuthors ? givenGuidance(context, { all: closed, limit }) : readGuidance(context, limit));
      return postListJson("guidance", found, context);
    },
  }),
  route({
    at: "POST /api/guidance",
    summary: "Give guidance",
    body: { directive: z.string(), to: text, priority, questions: list, approvals: list, replaces: list, wake },
    reply: Guidance,
    status: 201,
    run: async ({ context, body }) => guidanceJson((await guide(context, body)).post?.id ?? "", context),
  }),
  route({
    at: "POST /api/guidance/{id}/ack",
    summary: "Acknowledge guidance",
    reply: Guidance,
    run: ({ context, id }) => acknowledgeGuidance(context, [id]).then(() => guidanceJson(id, context)),
  }),
  route({
    at: "POST /api/guidance/{id}/withdraw",
    summary: "Take guidance back",
    body: { wake },
    reply: Guidance,
    run: ({ context, id, body }) => guide(context, { ...body, withdraw: [id] }).then(() => guidanceJson(id, context)),
  }),
  route({
    at: "GET /api/checkpoints",
    summary: "This round's checkpoints, oldest first",
    query: { all, closed, since, agent: text, task: text, limit },
    reply: Checkpoints,
    run: async ({ context, query }) =>
      postListJson("checkpoints", await checkpoints(context, { ...query, all: query.closed }), context),
  }),
  route({
    at: "POST /api/checkpoints",
    summary: "Report progress, or a blocker",
    body: {
      summary: z.string(),
      findings: text,
      next: text,
      blocker: text,
      tags: list,
      answers: list,
      task: text,
      wake,
    },
    reply: Checkpoint,
    status: 201,
    run: async ({ context, body }) => postJson(await checkpoint(context, body), context),
  }),
  route({
    at: "GET /api/messages",
    summary: "The messages that the caller has not seen",
    query: { all, seen: yes.describe("Also those that it has seen or written"), limit },
    reply: Messages,
    run: async ({ context, query: { seen, limit } }) =>
      postListJson("messages", await messages(context, { all: seen, limit }), context),
  }),
  route({
    at: "POST /api/messages",
    summary: "Send a message",
    body: { body: z.string(), to: text, priority, wake },
    reply: Message,
    status: 201,
    run: async ({ context, body }) => postJson(await message(context, body), context),
  }),
  route({
    at: "GET /api/posts/{id}",
    summary: "Guidance, a checkpoint, a message or a note. That is the caller's receipt for it",
    reply: z.looseObject({ id: z.string(), kind: z.string(), from: z.string() }),
    async run({ context, id }) {
      const post = await showPost(context, id);
      if (post) return postJson(post, context);
      throw new BridgeError("NOT_FOUND", `There is no post ${quoted(id, 40)}.`, "A task is at /api/tasks/ID.");
    },
  }),
];

async function guidanceJson(id: string, context: Context): Promise<object> {
  return postJson(await requirePost(context, id, ["guidance"], "guidance --all"), context);
}
