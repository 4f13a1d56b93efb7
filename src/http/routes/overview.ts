import * as z from "zod";
import { STATUSES } from "../../board/model/task.ts";
import { SEARCH_KINDS } from "../../board/posts/search-kinds.ts";
import { callerViewOf } from "../../context/context.ts";
import { wakeReply } from "../../features/delivery/replies.ts";
import { wake } from "../../features/delivery/wake.ts";
import { activity } from "../../features/history/activity.ts";
import { activityReply } from "../../features/history/activity-reply.ts";
import { searchReply } from "../../features/history/search-reply.ts";
import { needs } from "../../features/inbox/needs.ts";
import { needsJson } from "../../features/inbox/needs-json.ts";
import { inboxReply } from "../../features/items/list-replies.ts";
import { inbox } from "../../features/items/read.ts";
import { taskSummaryJson } from "../../features/items/task-json.ts";
import { providersReply } from "../../features/runs/list-replies.ts";
import { lanes } from "../../features/tasks/lanes.ts";
import { listProjects } from "../../features/team/projects.ts";
import { providers } from "../../features/team/providers.ts";
import { agentsReply } from "../../features/team/replies.ts";
import { agents } from "../../features/team/roster.ts";
import { all, limit, since, text, yes } from "../input.ts";
import { route } from "../route.ts";
import * as shapes from "../shapes.ts";

export const OVERVIEW_ROUTES = [
  route({
    at: "GET /api/me",
    summary: "Who and where the caller is, and the projects",
    query: { all },
    reply: shapes.Me,
    run: ({ context }) => ({
      name: context.caller.actor.name,
      project: callerViewOf({ ...context, isEverywhere: false }).project,
      readOnly: context.isReadOnly === true,
      ceiling: context.config.ceiling,
      context: context.config.context,
      version: VERSION,
      projects: listProjects(context).map(({ name, root, open }) => ({ name, root, open })),
    }),
  }),
  route({
    at: "GET /api/needs",
    summary: "What needs the person: questions, approvals, blockers and stalled deliveries",
    query: { all, limit },
    reply: shapes.Needs,
    run: async ({ context, query }) => needsJson(await needs(context), context, query.limit),
  }),
  route({
    at: "GET /api/inbox",
    summary:
      "What the caller has to act on, or has not seen. That is its receipt, but for a failure that waits for the person",
    query: { all, limit },
    reply: z.looseObject({ tasks: z.array(shapes.Task.extend({ reason: z.string() }).loose()), total: z.int() }),
    run: async ({ context, query }) => inboxReply(await inbox(context, query.limit), context).json(),
  }),
  route({
    at: "GET /api/board",
    summary: "The first tasks in each state",
    query: { all, limit: limit.default(50) },
    reply: shapes.Board,
    async run({ context, query }) {
      const shown = [];
      for (const { status, tasks } of lanes(context)) {
        const first = [];
        for (const task of tasks.slice(0, query.limit)) first.push(await taskSummaryJson(task, context));
        shown.push({ status, total: tasks.length, tasks: first });
      }
      return { lanes: shown };
    },
  }),
  route({
    at: "GET /api/activity",
    summary: "What has happened, oldest first",
    query: { all, since, limit: limit.default(100) },
    reply: shapes.Activities,
    run: async ({ context, query }) => activityReply(await activity(context, { ...query, all: false })).json(),
  }),
  route({
    at: "GET /api/search",
    summary: "The tasks and posts that have all the words",
    query: {
      ...{ q: z.string(), phrase: yes, all, from: text, to: text, since, limit },
      ...{ kind: z.enum(SEARCH_KINDS).optional(), status: z.enum(STATUSES).optional() },
    },
    reply: shapes.Hits,
    run: async ({ context, query }) => (await searchReply(context, { ...query, query: query.q })).json(),
  }),
  route({
    at: "GET /api/agents",
    summary: "The team, with each agent's presence",
    query: { all },
    reply: shapes.Agents,
    run: async ({ context }) => agentsReply(await agents(context)).json(),
  }),
  route({
    at: "POST /api/agents/{name}/wake",
    summary: "Deliver again all that waits for an agent",
    query: { all },
    reply: shapes.Tasks.extend({ agent: z.string() }),
    run: async ({ context, name }) => wakeReply(await wake(context, name), context).json(),
  }),
  route({
    at: "GET /api/providers",
    summary: "The agents that can be asked, and what each cannot do",
    query: { all },
    reply: shapes.Providers,
    run: async ({ context }) => providersReply(await providers(context)).json(),
  }),
];
