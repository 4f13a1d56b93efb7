import * as z from "zod";
import { handoffReply } from "../../features/limits/handoff-reply.ts";
import { quotas } from "../../features/limits/quota.ts";
import { quotaReply } from "../../features/limits/quota-replies.ts";
import { all, flag, text, wake, yes } from "../input.ts";
import { route } from "../route.ts";
import { Quotas } from "../shapes.ts";

export const LIMIT_ROUTES = [
  route({
    at: "GET /api/quota",
    summary: "What is left of each agent's quota, as its host has last published it",
    query: { all, agent: text, account: text, refresh: yes.describe("First ask the hosts that can be asked") },
    reply: Quotas,
    run: async ({ context, query, c }) =>
      quotaReply(await quotas(context, { ...query, isStored: !query.refresh }, c.req.raw.signal)).json(),
  }),
  ...["tasks", "runs"].map((kind) =>
    route({
      at: `POST /api/${kind}/{id}/handoff`,
      summary: "Move it to another agent. It gives the task or the new run, with the brief",
      body: { to: z.string(), body: text, dryRun: flag, wake },
      reply: z.looseObject({ brief: z.string() }),
      run: async ({ context, id, body }) => (await handoffReply(context, { ...body, id })).json(),
    }),
  ),
];
