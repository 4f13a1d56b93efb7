import * as z from "zod";
import { BridgeError } from "../../board/errors.ts";
import { HUMAN, PRIORITIES } from "../../board/task.ts";
import { quoted } from "../../board/text.ts";
import type { Bridge } from "../../operations/bridge.ts";
import { checkpoint, checkpoints } from "../../operations/checkpoints.ts";
import { acknowledgeGuidance, givenGuidance, readGuidance } from "../../operations/guidance.ts";
import { guide } from "../../operations/guide.ts";
import { message, messages } from "../../operations/messages.ts";
import { requirePost, showPost } from "../../operations/posts.ts";
import { postJson, postListJson } from "../../present/post-json.ts";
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
    async run({ bridge, query: { closed, given, limit } }) {
      const isAuthors = given || closed || bridge.caller.actor.name === HUMAN;
      const found = await (isAuthors ? givenGuidance(bridge, { all: closed, limit }) : readGuidance(bridge, limit));
      return postListJson("guidance", found, bridge);
    },
  }),
  route({
    at: "POST /api/guidance",
    summary: "Give guidance",
    body: { directive: z.string(), to: text, priority, questions: list, approvals: list, replaces: list, wake },
    reply: Guidance,
    status: 201,
    run: async ({ bridge, body }) => guidanceJson((await guide(bridge, body)).post?.id ?? "", bridge),
  }),
  route({
    at: "POST /api/guidance/{id}/ack",
    summary: "Acknowledge guidance",
    reply: Guidance,
    run: ({ bridge, id }) => acknowledgeGuidance(bridge, [id]).then(() => guidanceJson(id, bridge)),
  }),
  route({
    at: "POST /api/guidance/{id}/withdraw",
    summary: "Take guidance back",
    body: { wake },
    reply: Guidance,
    run: ({ bridge, id, body }) => guide(bridge, { ...body, withdraw: [id] }).then(() => guidanceJson(id, bridge)),
  }),
  route({
    at: "GET /api/checkpoints",
    summary: "This round's checkpoints, oldest first",
    query: { all, closed, since, agent: text, task: text, limit },
    reply: Checkpoints,
    run: async ({ bridge, query }) =>
      postListJson("checkpoints", await checkpoints(bridge, { ...query, all: query.closed }), bridge),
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
    run: async ({ bridge, body }) => postJson(await checkpoint(bridge, body), bridge),
  }),
  route({
    at: "GET /api/messages",
    summary: "The messages that the caller has not seen",
    query: { all, seen: yes.describe("Also those that it has seen or written"), limit },
    reply: Messages,
    run: async ({ bridge, query: { seen, limit } }) =>
      postListJson("messages", await messages(bridge, { all: seen, limit }), bridge),
  }),
  route({
    at: "POST /api/messages",
    summary: "Send a message",
    body: { body: z.string(), to: text, priority, wake },
    reply: Message,
    status: 201,
    run: async ({ bridge, body }) => postJson(await message(bridge, body), bridge),
  }),
  route({
    at: "GET /api/posts/{id}",
    summary: "Guidance, a checkpoint, a message or a note. That is the caller's receipt for it",
    reply: z.looseObject({ id: z.string(), kind: z.string(), from: z.string() }),
    async run({ bridge, id }) {
      const post = await showPost(bridge, id);
      if (post) return postJson(post, bridge);
      throw new BridgeError("NOT_FOUND", `There is no post ${quoted(id, 40)}.`, "A task is at /api/tasks/ID.");
    },
  }),
];

async function guidanceJson(id: string, bridge: Bridge): Promise<object> {
  return postJson(await requirePost(bridge, id, ["guidance"], "guidance --all"), bridge);
}
